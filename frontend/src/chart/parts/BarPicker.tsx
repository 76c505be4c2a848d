import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Controller } from "../controller";

/** In pixels: how far a click may wander. Further, it is a pan in search of the bar. */
const SLOP = 8;

interface Props {
  chart: Controller;
  host: HTMLElement;
  onPick(time: number): void;
}

/** Takes a click or a tap on a bar, and meanwhile veils the bars after the pointer. */
export function BarPicker({ chart, host, onPick }: Props) {
  const edge = useSignal<number | null>(null);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const on = (name: `pointer${"down" | "move" | "up" | "leave"}`, handle: (event: PointerEvent) => void) =>
      host.addEventListener(name, handle, { signal: listening.signal });
    const barAt = ({ clientX }: PointerEvent) => chart.barNear(clientX - host.getBoundingClientRect().left);
    let pressed: PointerEvent | null = null;
    chart.cancel();
    on("pointerdown", (event) => {
      pressed = event.isPrimary && event.button === 0 ? event : null;
    });
    on("pointermove", (event) => {
      edge.value = barAt(event)?.edge ?? null;
    });
    on("pointerleave", () => {
      edge.value = null;
    });
    on("pointerup", (event) => {
      const bar = barAt(event);
      if (bar && pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) <= SLOP) onPick(bar.time);
      pressed = null;
    });
    return () => listening.abort();
  }, [chart]);
  if (edge.value === null) return null;
  const style = { left: `${edge.value}px`, width: `${Math.max(chart.plotWidth.value - edge.value, 0)}px` };
  return <div class="chart-veil" style={style} />;
}
