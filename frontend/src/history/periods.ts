/** The calendar periods that get_returns names: 2020, 2020-Q1, 2020-03 and 2020-03-16. */

import { day, MONTHS } from "../format";
import type { Return, Returns, Span } from "../wire";

export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

type By = Returns["by"];

/** From its first second to its last. */
export function spanOf(period: string, by: By): Span {
  const [year = "", part = "", date = ""] = period.split("-");
  const quarter = part.startsWith("Q");
  const month = quarter ? 3 * Number(part[1]) - 3 : Number(part || 1) - 1;
  const [months, days] = date ? [0, by === "week" ? 7 : 1] : [quarter ? 3 : part ? 1 : 12, 0];
  const first = Number(date || 1);
  return {
    start: Date.UTC(Number(year), month, first) / 1000,
    end: Date.UTC(Number(year), month + months, first + days) / 1000 - 1,
  };
}

/** 2020, Q1 2020, Mar 2020, Mar 16, 2020. A week is called by its Monday. */
export function nameOf(period: string): string {
  const [year = "", part, date] = period.split("-");
  if (date) return day(spanOf(period, "day").start);
  return part ? `${MONTHS[Number(part) - 1] ?? part} ${year}` : year;
}

interface Year {
  year: string;
  months: (Return | undefined)[];
}

/** Newest first. */
export function byYear(months: readonly Return[]): Year[] {
  const found = new Map(months.map((row) => [row.period, row]));
  return [...new Set(months.map(({ period }) => period.slice(0, 4)))].reverse().map((year) => ({
    year,
    months: MONTHS.map((_, month) => found.get(`${year}-${String(month + 1).padStart(2, "0")}`)),
  }));
}

/** Of one month of the year, from 0. Only whole months count. */
export function tallyOf(years: readonly Year[], month: number) {
  const changes = years.flatMap(({ months }) => {
    const row = months[month];
    return row && !row.partial ? [row.change_percent] : [];
  });
  return {
    count: changes.length,
    rose: changes.filter((change) => change > 0).length,
    mean: changes.length ? changes.reduce((sum, change) => sum + change) / changes.length : null,
  };
}

/** The two ends of the rows, each with its most extreme first. No row is in both. */
export function bestAndWorst({ rows, best, worst }: Returns, most: number): [Return[], Return[]] {
  // A stored conversation may have dropped the oldest rows, and the very best or worst with them.
  const all = new Map(([...rows, best, worst] as Return[]).map((row) => [row.period, row]));
  const ranked = [...all.values()].sort((one, other) => other.change_percent - one.change_percent);
  const top = ranked.slice(0, Math.min(most, Math.ceil(ranked.length / 2)));
  return [top, ranked.slice(top.length).slice(-most).reverse()];
}
