import { isIntraday } from "../chart/data/clock";
import type { Series } from "../wire";

export type Bars = Pick<Series, "interval" | "time" | "open" | "high" | "low" | "close" | "volume">;

const COLUMNS = ["open", "high", "low", "close", "volume"] as const;

type Cell = string | number | null | undefined;

export function asCsv(rows: readonly (readonly Cell[])[]): string {
  return rows.map((cells) => `${cells.map(written).join(",")}\r\n`).join("");
}

/** A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
function written(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^(\s*[=+\-@]|[\t\r])/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A bar's date, or for an intraday one its time by UTC. */
export function stamp(time: number, interval: string): string {
  const iso = new Date(time * 1000).toISOString();
  return isIntraday(interval) ? `${iso.slice(0, 19)}Z` : iso.slice(0, 10);
}

export function barsAsCsv(bars: Bars): string {
  const rows = bars.time.map((time, row) => [
    stamp(time, bars.interval),
    ...COLUMNS.map((name) => bars[name][row]),
  ]);
  return asCsv([[isIntraday(bars.interval) ? "time" : "date", ...COLUMNS], ...rows]);
}
