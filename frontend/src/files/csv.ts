import type { Series } from "../wire";

type Bars = Pick<Series, "interval" | "time" | "open" | "high" | "low" | "close" | "volume">;

const COLUMNS = ["open", "high", "low", "close", "volume"] as const;

/** Only fixed headings, times and numbers go in, so a spreadsheet finds no cell to run as a formula. */
export function barsAsCsv(bars: Bars): string {
  const daily = /(d|wk|mo)$/.test(bars.interval);
  const rows = bars.time.map((time, row) => {
    const stamp = new Date(time * 1000).toISOString();
    return [daily ? stamp.slice(0, 10) : `${stamp.slice(0, 19)}Z`, ...COLUMNS.map((name) => bars[name][row])];
  });
  return [[daily ? "date" : "time", ...COLUMNS], ...rows].map((cells) => `${cells.join(",")}\r\n`).join("");
}
