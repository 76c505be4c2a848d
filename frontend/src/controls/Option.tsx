import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  id: string;
  active: boolean;
  choose(): void;
  children: ComponentChildren;
}

/** 1 for the down arrow, and -1 for the up one. */
export function arrowStep({ key }: KeyboardEvent): number | undefined {
  return { ArrowDown: 1, ArrowUp: -1 }[key];
}

/** Where an arrow key leads from `place`, which is -1 while no option is active. */
export function stepped(place: number, step: number, count: number): number {
  return place < 0 && step < 0 ? count - 1 : (place + step + count) % count;
}

/** A row of the list under a text field. The field keeps the focus, and its arrow keys move `active`. */
export function Option({ id, active, choose, children }: Props) {
  const element = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return (
    <button
      ref={element}
      id={id}
      type="button"
      role="option"
      class="option"
      tabIndex={-1}
      aria-selected={active}
      onMouseDown={(event) => event.preventDefault()}
      onClick={choose}
    >
      {children}
    </button>
  );
}
