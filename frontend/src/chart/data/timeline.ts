/** Times as fractional bar numbers, and back. This must agree with the server's `analysis/timeline.py`. */

export interface Timeline {
  time: readonly number[];
  bar_s: number;
}

/** The last bar that opens at or before `time`, or -1. */
export function barAt(times: readonly number[], time: number): number {
  let low = 0;
  let high = times.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((times[middle] as number) <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Interpolated between bars, and at `bar_s` seconds a bar beyond the ends. */
export function positionOf({ time: times, bar_s }: Timeline, time: number): number {
  const bar = Math.max(0, barAt(times, time));
  const open = times[bar] as number;
  const next = times[bar + 1];
  return bar + (time - open) / (next === undefined || time < open ? bar_s : next - open);
}

/** The inverse of `positionOf`, to the second. */
export function timeAt({ time: times, bar_s }: Timeline, position: number): number {
  const bar = nearestRow(times, Math.floor(position));
  const open = times[bar] as number;
  const next = times[bar + 1];
  return Math.round(open + (position - bar) * (next === undefined || position < 0 ? bar_s : next - open));
}

/** The bar that exists nearest to a position, which may lie beyond either end. */
export function nearestRow(times: readonly number[], position: number): number {
  return Math.max(0, Math.min(times.length - 1, Math.round(position)));
}
