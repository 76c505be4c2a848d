/** What the chart is asked to show for each row of a card. */

import type { Clock } from "../chart";
import { counted, price } from "../format";
import type { Backtest, MarkedBars, PastTrade, Record, Return, Returns, Shading, Span, Study } from "../wire";
import { nameOf, spanOf } from "./periods";
import { barText, changeText, spanText, TRADE_VERBS, unitOf } from "./words";

/** The arguments of show_evidence. The title also tells which row is on the chart. */
export interface EvidenceRequest extends Span {
  symbol: string;
  interval: string;
  title: string;
  marks: MarkedBars[];
  shadings: Shading[];
}

export function ofPeriod({ symbol, interval, by, start, end }: Returns, row: Return): EvidenceRequest {
  const whole = spanOf(row.period, by);
  const span = { start: Math.max(start, whole.start), end: Math.min(end, whole.end) };
  const name = `${by === "week" ? "week of " : ""}${nameOf(row.period)}`;
  return {
    symbol,
    interval,
    ...span,
    title: `${symbol}, ${name}: ${changeText(row.change_percent)}`,
    marks: [],
    shadings: [{ ...span, tone: toneOf(row.change_percent) }],
  };
}

export function ofEvent(
  { interval, horizon }: Study,
  event: Study["events"][number],
  clock: Clock,
): EvidenceRequest {
  const { symbol, time: start, end, change_percent } = event;
  const [change, tone] = [changeText(change_percent), toneOf(change_percent)];
  return {
    symbol,
    interval,
    start,
    end,
    title: `${symbol}, ${barText(clock, start)}: ${change} in ${counted(horizon, unitOf(interval))}`,
    marks: [mark(start, "Event", "below"), mark(end, change, "above", tone)],
    shadings: [{ start, end, tone }],
  };
}

export function ofTrade(
  { symbol, interval, side, decimals }: Backtest,
  trade: PastTrade,
  clock: Clock,
): EvidenceRequest {
  const { entry_time: start, exit_time: end, change_percent, reason } = trade;
  const long = side === "long";
  const [enter, leave] = TRADE_VERBS[side];
  const exit = `${reason === "open" ? "Still open" : leave} ${price(trade.exit_price, decimals)}`;
  return {
    symbol,
    interval,
    start,
    end,
    title: `${symbol}, trade of ${barText(clock, start)}: ${changeText(change_percent)}`,
    marks: [
      mark(start, `${enter} ${price(trade.entry_price, decimals)}`, long ? "below" : "above"),
      mark(end, exit, long ? "above" : "below"),
    ],
    shadings: [{ start, end, tone: toneOf(change_percent) }],
  };
}

/** A symbol's whole period, with its worst fall marked. */
export function ofRecord(
  { symbol, start, end, change_percent, drawdown }: Record,
  clock: Clock,
): EvidenceRequest {
  const { percent, peak, trough, recovered } = drawdown;
  const marks = [
    mark(peak, "Peak", "above"),
    mark(trough, `Trough, ${changeText(percent)}`, "below", "down"),
    ...(recovered === null ? [] : [mark(recovered, "Recovered", "above", "up")]),
  ];
  return {
    symbol,
    interval: clock.interval,
    start,
    end,
    title: `${symbol}, ${spanText(clock, start, end)}: ${changeText(change_percent)}`,
    marks: percent ? marks : [],
    shadings: percent ? [{ start: peak, end: trough, tone: "down" }] : [],
  };
}

/** The same marks, close up: from the peak to the trough, or on to the recovery. */
export function ofFall(record: Record, clock: Clock, name: string, span: Span): EvidenceRequest {
  const title = `${record.symbol}, ${name}: ${spanText(clock, span.start, span.end)}`;
  return { ...ofRecord(record, clock), ...span, title };
}

function mark(
  time: number,
  label: string,
  place: MarkedBars["place"],
  tone: MarkedBars["tone"] = "accent",
): MarkedBars {
  return { times: [time], label, place, tone };
}

function toneOf(change: number): Shading["tone"] {
  return change > 0 ? "up" : "down";
}
