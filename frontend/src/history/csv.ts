/** Each card's table as a spreadsheet takes it: plain numbers, ISO dates, and the oldest row first. */

import { asCsv, stamp } from "../files/csv";
import { MONTHS } from "../format";
import type { Backtest, Performance, Pooled, Return, Returns, Study } from "../wire";
import { byYear, WEEKDAYS } from "./periods";

export function performanceAsCsv({ changes, interval }: Performance): string {
  const when = (time: number | null) => (time === null ? null : stamp(time, interval));
  const headings = ["Symbol", "From", "To", "Change %", "Annual %", "Volatility %", "Worth"];
  return asCsv([
    [...headings, "Worst fall %", "Peak", "Trough", "Recovered"],
    ...changes.map(({ drawdown: fall, ...row }) => [
      row.symbol,
      when(row.start),
      when(row.end),
      row.change_percent,
      row.annual_percent,
      row.volatility_percent,
      row.worth,
      fall.percent,
      ...[fall.peak, fall.trough, fall.recovered].map((time) => when(fall.percent ? time : null)),
    ]),
  ]);
}

export function returnsAsCsv({ by, rows, months }: Returns): string {
  if (by !== "month_of_year" && by !== "weekday") {
    return asCsv([
      ["Period", "Change %", "Partial"],
      ...(rows as Return[]).map((row) => [row.period, row.change_percent, row.partial ? "yes" : "no"]),
    ]);
  }
  // Each year's own months follow the figures that pool them.
  const years = byYear(months.filter(({ partial }) => !partial)).reverse();
  const [heading, names] = by === "weekday" ? ["Weekday", WEEKDAYS] : ["Month", MONTHS];
  return asCsv([
    [heading, "Count", "Mean %", "Median %", "Up %", ...years.map(({ year }) => `${year} %`)],
    ...(rows as Pooled[]).map((row) => [
      names[row.period - 1],
      row.count,
      row.mean_percent,
      row.median_percent,
      row.up_percent,
      ...years.map((year) => year.months[row.period - 1]?.change_percent),
    ]),
  ]);
}

export function studyAsCsv({ events, interval, formula }: Study): string {
  return asCsv([
    ["Symbol", "Event", "Until", "Change %", "Condition"],
    ...events.map(({ symbol, time, end, change_percent }) => [
      symbol,
      stamp(time, interval),
      stamp(end, interval),
      change_percent,
      formula,
    ]),
  ]);
}

export function backtestAsCsv({ symbol, side, trades, interval }: Backtest): string {
  const headings = ["Symbol", "Side", "Entry", "Entry price", "Exit", "Exit price"];
  return asCsv([
    [...headings, "Bars", "Reason", "Change after costs %"],
    ...trades.map((trade) => [
      symbol,
      side,
      stamp(trade.entry_time, interval),
      trade.entry_price,
      stamp(trade.exit_time, interval),
      trade.exit_price,
      trade.bars,
      trade.reason,
      trade.change_percent,
    ]),
  ]);
}
