/** Times as fractional bar numbers, and back. This must agree with the server's `market/timeline.py`. */

export interface Timeline {
  time: readonly number[];
  /** When the next bars will start, by the exchange's calendar. */
  ahead: readonly number[];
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

function startOf({ time, ahead }: Timeline, bar: number): number | undefined {
  return time[bar] ?? ahead[bar - time.length];
}

/** Interpolated between bars, those ahead included, and at `bar_s` seconds a bar beyond the ends. */
export function positionOf(line: Timeline, time: number): number {
  const bar = Math.max(0, barAt(line.time, time)) + barAt(line.ahead, time) + 1;
  const open = startOf(line, bar) as number;
  const next = startOf(line, bar + 1);
  return bar + (time - open) / (next === undefined || time < open ? line.bar_s : next - open);
}

/** The inverse of `positionOf`, to the second. */
export function timeAt(line: Timeline, position: number): number {
  const bar = Math.max(0, Math.min(line.time.length + line.ahead.length - 1, Math.floor(position)));
  const open = startOf(line, bar) as number;
  const next = startOf(line, bar + 1);
  return Math.round(
    open + (position - bar) * (next === undefined || position < 0 ? line.bar_s : next - open),
  );
}

/** The bar that exists nearest to a position, which may lie beyond either end. */
export function nearestRow(times: readonly number[], position: number): number {
  return Math.max(0, Math.min(times.length - 1, Math.round(position)));
}
