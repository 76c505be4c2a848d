import type { ComponentChildren } from "preact";
import { useId, useRef } from "preact/hooks";
import { Icon, type IconName } from "../Icon";
import { arrowStep } from "./Option";

const EDGE_PX = 8;
const WIDTH_PX = 208;

export interface MenuItem {
  label: string;
  icon?: IconName;
  /** Given only where the items are alternatives. */
  chosen?: boolean;
  run(): void;
}

interface Props {
  label: string;
  /** The words on its face, if they are not the label. Voice control finds a button by what it shows. */
  shows?: string;
  items: readonly MenuItem[];
  /** The face of the button that opens it. */
  children: ComponentChildren;
}

/** A drop-down. It is a popover, so no scrolling bar clips it. Escape, Tab or a click outside closes it. */
export function Menu({ label, shows, items, children }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);

  function place(button: HTMLElement) {
    const { left, top, bottom } = button.getBoundingClientRect();
    const x = Math.min(left, innerWidth - WIDTH_PX - EDGE_PX);
    const below = innerHeight - bottom;
    const inset = below < top ? `auto auto ${innerHeight - top + 4}px` : `${bottom + 4}px auto auto`;
    list.current?.style.setProperty("inset", `${inset} ${x}px`);
    list.current?.style.setProperty("max-height", `${Math.max(below, top) - 2 * EDGE_PX}px`);
  }

  function moveFocus(event: KeyboardEvent) {
    // Closing hands the focus back to the menu's button, and Tab goes on from there.
    if (event.key === "Tab") list.current?.hidePopover();
    const step = arrowStep(event);
    if (!step) return;
    event.preventDefault();
    const buttons = [...(list.current?.querySelectorAll("button") ?? [])];
    buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
  }

  const first = items.find(({ chosen }) => chosen) ?? items[0];
  return (
    <>
      <button
        type="button"
        class="button"
        aria-label={shows ? `${label}: ${shows}` : label}
        title={label}
        aria-haspopup="menu"
        popovertarget={id}
        onClick={(event) => place(event.currentTarget)}
      >
        {children}
      </button>
      <div
        ref={list}
        id={id}
        popover="auto"
        role="menu"
        class="menu"
        style={{ width: `${WIDTH_PX}px` }}
        aria-label={label}
        onKeyDown={moveFocus}
      >
        {items.map((item) => (
          <button
            key={item.label}
            type="button"
            role="menuitem"
            aria-current={item.chosen}
            autofocus={item === first}
            onClick={() => {
              list.current?.hidePopover();
              item.run();
            }}
          >
            {item.icon && <Icon name={item.icon} />}
            <span class="clipped">{item.label}</span>
            {item.chosen && <Icon name="check" size={15} />}
          </button>
        ))}
      </div>
    </>
  );
}
