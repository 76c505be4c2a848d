import type { Signal } from "@preact/signals";
import type { ComponentProps } from "preact";
import { Icon } from "../Icon";
import { arrowStep, stepped } from "./Option";

interface Props extends Pick<ComponentProps<"input">, "placeholder" | "onPaste"> {
  label: string;
  text: Signal<string>;
  /** The id of the list under it, whose options have the ids `${list}-0` and so on. */
  list: string;
  count: number;
  /** The option that the arrow keys have reached, or -1. */
  place: Signal<number>;
  busy: boolean;
  onInput(): void;
  onEnter(event: KeyboardEvent): void;
}

/** The field at the top of a dialog that searches. It keeps the focus while its keys walk the list. */
export function SearchBox({ label, text, list, count, place, busy, onInput, onEnter, ...rest }: Props) {
  function onKeyDown(event: KeyboardEvent) {
    const step = arrowStep(event);
    if (step && count > 0) place.value = stepped(place.value, step, count);
    else if (event.key === "Enter" && !event.isComposing) {
      onEnter(event);
      // Whatever is typed next, even before the answer, starts a new search.
      (event.target as HTMLInputElement).select();
    } else return;
    event.preventDefault();
  }

  return (
    <label class="search-box">
      {busy ? <span class="spinner" /> : <Icon name="search" />}
      <input
        {...rest}
        autofocus
        role="combobox"
        aria-label={label}
        aria-expanded="true"
        aria-controls={list}
        aria-activedescendant={count > 0 && place.value >= 0 ? `${list}-${place.value}` : undefined}
        autocomplete="off"
        spellcheck={false}
        value={text.value}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          text.value = event.currentTarget.value;
          place.value = 0;
          onInput();
        }}
      />
    </label>
  );
}
