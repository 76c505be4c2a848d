/** The names of a chart's settings. Each table must cover its type, so a new value fails the type check. */

import type { Choices } from "../controls/fields";
import type { ShownChart, UsualInterval } from "../wire";

/** The usual intervals, and after them the one given if it is another, such as 2h. */
export function intervalsWith(interval: string | null | undefined) {
  const other =
    interval && !(interval in INTERVALS) ? { [interval]: { short: interval, long: interval } } : {};
  return Object.entries({ ...INTERVALS, ...other });
}

/** For a form: the usual lengths of a bar, and any others that it must offer. */
export function barChoices(...others: (string | null | undefined)[]): Choices {
  const all = Object.fromEntries([undefined, ...others].flatMap(intervalsWith));
  return Object.entries(all).flatMap(([key, { long }]) => (key === "auto" ? [] : [[key, long] as const]));
}

const INTERVALS: Record<"auto" | UsualInterval, { short: string; long: string }> = {
  auto: { short: "Auto", long: "Bars to suit the timeframe" },
  "1m": { short: "1m", long: "1 minute" },
  "5m": { short: "5m", long: "5 minutes" },
  "15m": { short: "15m", long: "15 minutes" },
  "30m": { short: "30m", long: "30 minutes" },
  "1h": { short: "1h", long: "1 hour" },
  "4h": { short: "4h", long: "4 hours" },
  "1d": { short: "D", long: "1 day" },
  "1wk": { short: "W", long: "1 week" },
  "1mo": { short: "M", long: "1 month" },
};

export const TIMEFRAMES: Record<ShownChart["timeframe"], string> = {
  "1D": "The last day",
  "5D": "The last 5 days",
  "1M": "The last month",
  "3M": "The last 3 months",
  "6M": "The last 6 months",
  YTD: "The year to date",
  "1Y": "The last year",
  "2Y": "The last 2 years",
  "3Y": "The last 3 years",
  "5Y": "The last 5 years",
  MAX: "All the history",
};

export const STYLES: Record<ShownChart["style"], string> = {
  candles: "Candles",
  bars: "Bars",
  heikin_ashi: "Heikin Ashi",
  line: "Line",
  area: "Area",
};

export function entries<Key extends string, Value>(table: Record<Key, Value>): [Key, Value][] {
  return Object.entries(table) as [Key, Value][];
}
