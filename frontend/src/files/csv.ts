import type { Series } from "../wire";

type Bars = Pick<Series, "interval" | "time" | "open" | "high" | "low" | "close" | "volume">;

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

export function barsAsCsv(bars: Bars): string {
  const daily = /(d|wk|mo)$/.test(bars.interval);
  const rows = bars.time.map((time, row) => {
    const stamp = new Date(time * 1000).toISOString();
    return [daily ? stamp.slice(0, 10) : `${stamp.slice(0, 19)}Z`, ...COLUMNS.map((name) => bars[name][row])];
  });
  return asCsv([[daily ? "date" : "time", ...COLUMNS], ...rows]);
}
