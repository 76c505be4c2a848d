/** How the cards write their figures and times. */

import type { Clock } from "../chart";
import { NO_VALUE, percent, signed } from "../format";

/** +12.34%, and +12,346% where decimals would only take room. */
export function changeText(value: number | null): string {
  if (value === null) return NO_VALUE;
  return Math.abs(value) < 1_000 ? percent(value) : `${signed(value, 0)}%`;
}

/** 64% */
export function shareText(value: number | null): string {
  return value === null ? NO_VALUE : `${Math.round(value)}%`;
}

/** Mar 5, 2026, with the exchange's hour for an intraday bar. */
export function barText(clock: Clock, time: number): string {
  return clock.full(time).replace(/^\w+ /, "");
}

export function spanText(clock: Clock, start: number, end: number): string {
  return `${barText(clock, start)} to ${barText(clock, end)}`;
}

/** The verbs for opening a trade, and for closing it. */
export const TRADE_VERBS = { long: ["Buy", "Sell"], short: ["Short", "Cover"] } as const;

/** What one bar is called. */
export function unitOf(interval: string): string {
  return { "1d": "day", "1wk": "week", "1mo": "month" }[interval] ?? "bar";
}

/** daily bars, 5m bars */
export function barsName(interval: string): string {
  return `${{ "1d": "daily", "1wk": "weekly", "1mo": "monthly" }[interval] ?? interval} bars`;
}
