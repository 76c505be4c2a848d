/** Which of the chart's candles a time belongs to, when it was taken from bars of another length. */

import { DAY_S } from "../../format";
import { type Point, type Span, UNIT_S } from "../../wire";
import { type Clock, isIntraday } from "./clock";
import { barAt, positionOf, type Timeline, timeAt } from "./timeline";

interface CandleTimes {
  series: { time: readonly number[] };
  clock: Clock;
}

/** The nominal length of a bar. A month counts as 30 days. */
export function secondsOf(interval: string): number {
  return (
    Number.parseInt(interval, 10) * (UNIT_S[interval.replace(/^\d+/, "") as keyof typeof UNIT_S] ?? DAY_S)
  );
}

/** The candle that holds the start of a bar, or else the first within it. Null if none is held. */
export function rowHolding(candles: CandleTimes, time: number, interval: string): number | null {
  return rowsSpanned(candles, { start: time, end: time }, interval)?.[0] ?? null;
}

/** The first and last candles that overlap the bars from `start` to `end`, both included. */
export function rowsSpanned(
  { series: { time }, clock }: CandleTimes,
  { start, end }: Span,
  interval: string,
): [number, number] | null {
  const from = clock.onAxis(start, interval);
  const longer = secondsOf(interval) > secondsOf(clock.interval);
  const to = clock.onAxis(longer ? barEnd(end, interval) - 1 : end, interval);
  const before = barAt(time, from);
  // Daily candles leave no room between them: a future's Sunday evening has no candle of its own.
  const inside = !longer && !clock.intraday && before < time.length - 1;
  const holds = before >= 0 && (inside || from < barEnd(time[before] as number, clock.interval));
  const rows: [number, number] = [holds ? before : before + 1, barAt(time, to)];
  return rows[0] <= rows[1] ? rows : null;
}

/**
 * The time of the candle that holds a drawing's point, or the point's own time if no candle does.
 * A point does not record its interval, but one from daily bars is at midnight UTC, where few shorter bars open.
 */
export function candleTime(candles: CandleTimes, time: number): number {
  const times = candles.series.time;
  if (times[barAt(times, time)] === time) return time;
  const row = rowHolding(candles, time, time % DAY_S === 0 ? "1d" : "1s");
  return row === null ? time : (times[row] as number);
}

/** The bar, held or still to come, that a sloping line's point stands on. The server has the same rule. */
export function anchorPosition({ series, clock }: { series: Timeline; clock: Clock }, time: number): number {
  const at = positionOf(series, time);
  if (Number.isInteger(at) || at < 0 || at >= series.time.length + series.ahead.length - 1) return at;
  const isDate = time % DAY_S === 0;
  const onAxis = positionOf(series, clock.onAxis(time, isDate ? "1d" : "1s"));
  return clock.intraday && isDate ? Math.ceil(onAxis) : Math.floor(onAxis);
}

/** A line whose two ends are in one bar keeps their places within it, or it would have no slope. */
export function anchored(points: readonly Point[], scene: { series: Timeline; clock: Clock }): Point[] {
  const held = points.map((point) => ({
    ...point,
    time: timeAt(scene.series, anchorPosition(scene, point.time)),
  }));
  return held[0]?.time === held[1]?.time ? [...points] : held;
}

function barEnd(time: number, interval: string): number {
  if (isIntraday(interval)) return time + secondsOf(interval);
  const [count, date] = [Number.parseInt(interval, 10), new Date(time * 1000)];
  if (interval.endsWith("mo")) return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + count) / 1000;
  // A week that opens late, after a holiday, still ends before the next Monday.
  const sinceMonday = interval.endsWith("wk") ? (date.getUTCDay() + 6) % 7 : 0;
  return time + secondsOf(interval) - sinceMonday * DAY_S;
}
