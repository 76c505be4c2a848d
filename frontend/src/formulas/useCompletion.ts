import { type Signal, useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { arrowStep, stepped } from "../controls/Option";
import type { Word } from "../wire";
import { callAt, type Offer, offersAt } from "./completion";
import { drawnLines } from "./language";

/** The caret and the keys of a formula's text box. Spread `box` on it. */
export function useCompletion(value: Signal<string>, words: readonly Word[]) {
  const ref = useRef<HTMLTextAreaElement>(null);
  /** Null while the box does not have the focus. */
  const caret = useSignal<number | null>(null);
  /** Null while no list is wanted, and -1 until an arrow key has chosen from it. */
  const place = useSignal<number | null>(null);
  const at = caret.value;
  const offers =
    place.value === null || at === null ? [] : offersAt(value.value, at, [...words, ...drawnLines()]);
  const listed = offers.length > 0;
  const active = listed ? (place.value ?? -1) : -1;

  function noteText(nextPlace: number | null) {
    const element = ref.current as HTMLTextAreaElement;
    value.value = element.value;
    caret.value = element.selectionStart;
    place.value = nextPlace;
  }

  function noteCaret() {
    const now = document.activeElement === ref.current ? (ref.current?.selectionStart ?? null) : null;
    if (now !== caret.value) place.value = null;
    caret.value = now;
  }

  function take({ insert, start, end }: Offer) {
    ref.current?.setRangeText(insert, start, end, "end");
    noteText(null);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    const step = arrowStep(event);
    const takes = (event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && active >= 0);
    if (listed && step) place.value = stepped(active, step, offers.length);
    else if (listed && takes) take(offers[Math.max(0, active)] as Offer);
    else if (listed && event.key === "Escape") place.value = null;
    else if (event.key === "Enter") {
      place.value = null;
      ref.current?.form?.requestSubmit();
    } else return;
    event.preventDefault();
  }

  return {
    offers,
    active,
    take,
    call: at === null ? undefined : callAt(value.value, at, words),
    box: {
      ref,
      onKeyDown,
      onKeyUp: noteCaret,
      onClick: noteCaret,
      onBlur: noteCaret,
      onInput: () => noteText(-1),
    },
  };
}
