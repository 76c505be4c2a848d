/** A list of any length, of which only the rows in view are in the page. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** The height of a row of one line, which a finger needs more of. */
export const ROW_PX = matchMedia("(pointer: coarse)").matches ? 40 : 32;
const SPARE_ROWS = 6;

/**
 * Spread `scroller` on the element that scrolls, `body` on the one that holds the rows, and `row(index)` on
 * each of `indexes`. The list is one stop for the Tab key, and the arrow keys move within it.
 */
export function useLongList(count: number, rowPx: number) {
  const ref = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [fitting, setFitting] = useState(0);
  const [wanted, setWanted] = useState<{ index: number; to?: "reveal" | "focus" }>({ index: 0 });
  const cursor = Math.min(wanted.index, count - 1);

  useLayoutEffect(() => {
    const element = ref.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setFitting(Math.ceil(element.clientHeight / rowPx)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [rowPx]);
  useLayoutEffect(() => {
    const row = wanted.to && ref.current?.querySelector(`[data-index="${wanted.index}"]`);
    if (!row) return;
    row.scrollIntoView({ block: "nearest" });
    if (wanted.to === "focus") row.querySelector("button")?.focus({ preventScroll: true });
  }, [wanted]);

  const indexOf = (event: Event) =>
    (event.target as Element).closest<HTMLElement>("[data-index]")?.dataset.index;

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.max(1, fitting - 2);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count };
    const step = steps[event.key as keyof typeof steps];
    if (!step || event.altKey || indexOf(event) === undefined) return;
    event.preventDefault();
    setWanted({ index: Math.max(0, Math.min(count - 1, cursor + step)), to: "focus" });
  }

  function onFocusIn(event: FocusEvent) {
    const index = Number(indexOf(event) ?? cursor);
    if (index !== cursor) setWanted({ index });
  }

  const first = Math.max(0, Math.min(top, count - fitting) - SPARE_ROWS);
  const end = Math.min(count, top + fitting + SPARE_ROWS);
  const inView = Array.from({ length: end - first }, (_, n) => first + n);
  // The row with the focus stays in the page when it is scrolled away, or the focus would be lost.
  const indexes = cursor < 0 || inView.includes(cursor) ? inView : [...inView, cursor].sort((a, b) => a - b);
  return {
    indexes,
    scroller: {
      ref,
      onKeyDown,
      onFocusIn,
      onScroll: () => setTop(Math.floor((ref.current?.scrollTop ?? 0) / rowPx)),
    },
    body: { style: { position: "relative", height: `${count * rowPx}px` } },
    row: (index: number) => ({
      "data-index": index,
      style: { position: "absolute", inset: `${index * rowPx}px 0 auto`, height: `${rowPx}px` },
    }),
    tabIndex: (index: number) => (index === cursor ? 0 : -1),
    reveal: (index: number) => index >= 0 && setWanted({ index, to: "reveal" }),
  };
}
