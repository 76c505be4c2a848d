/** Which bars a pane has in view, and which of them are worth painting. */

import type { Projection } from "./figure";

type Values = readonly (number | null)[];

export function xOf({ position, spacing }: Projection, row: number): number {
  return (row - position(0)) * spacing;
}

/** How many bars share a pixel. */
export function barsPerPixel({ spacing }: Projection): number {
  return Math.max(1, Math.floor(1 / spacing));
}

/** The rows of a line that are drawn between two bar positions. One drawn ahead starts at the last bar. */
export function rowsBetween(count: number, offset: number, from: number, to: number): [number, number] {
  const least = offset > 0 ? count - 1 - offset : -offset;
  return [Math.max(0, least, Math.floor(from) - offset), Math.min(count - 1, Math.ceil(to) - offset)];
}

/**
 * The rows in view, and one beyond each edge. Of those that share a pixel it keeps the furthest from `base`,
 * or else from the one kept before, so that no spike is lost.
 */
export function rowsInView(values: Values, offset: number, projection: Projection, base?: number): number[] {
  const { position, width } = projection;
  const step = barsPerPixel(projection);
  const [first, last] = rowsBetween(values.length, offset, position(0) - step, position(width) + step);
  const rows: number[] = [];
  let from = base ?? 0;
  // The groups are counted from the first bar held, so that a pan does not make the line shimmer.
  for (let start = first - (first % step); start <= last && first <= last; start += step) {
    let [kept, furthest] = [Math.max(first, start), -1];
    for (let row = kept; row < start + step && row <= last; row++) {
      const value = values[row] ?? null;
      if (value !== null && Math.abs(value - from) > furthest)
        [kept, furthest] = [row, Math.abs(value - from)];
    }
    from = base ?? values[kept] ?? from;
    rows.push(kept);
  }
  return rows;
}

/** Splits rows into stretches with one key. A row whose key is null is a gap, and is in none. */
export function runsOf(rows: readonly number[], key: (row: number) => unknown): number[][] {
  const runs: number[][] = [];
  let previous: unknown = null;
  for (const row of rows) {
    const own = key(row) ?? null;
    if (own !== null && own === previous) runs.at(-1)?.push(row);
    else if (own !== null) runs.push([row]);
    previous = own;
  }
  return runs;
}
