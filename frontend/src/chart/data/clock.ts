/** The exchange's wall clock. Bar times are never shifted: only their labels are. */

import { useMemo } from "preact/hooks";
import { DAY_S, MONTHS } from "../../format";

const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/** How round a moment is. The time axis labels the roundest that fit. */
const YEAR = 70;
const MONTH = 60;
const DAY = 50;
const WITHIN_DAY = [
  [33, 12 * 3_600],
  [32, 6 * 3_600],
  [31, 3 * 3_600],
  [30, 3_600],
  [23, 1_800],
  [22, 900],
  [21, 300],
] as const;
const LEAST = 20;

export function isIntraday(interval: string): boolean {
  return /\d[smh]$/.test(interval);
}

export function useClock(zone: string, interval: string): Clock {
  return useMemo(() => new Clock(zone, interval), [zone, interval]);
}

export class Clock {
  readonly intraday: boolean;
  private readonly seconds: boolean;
  private readonly offsetName: Intl.DateTimeFormat;
  private readonly offsetByDay = new Map<number, number>();

  constructor(
    readonly zone: string,
    readonly interval: string,
  ) {
    this.intraday = isIntraday(interval);
    this.seconds = interval.endsWith("s");
    this.offsetName = new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" });
  }

  weight(time: number, previous: number): number {
    const [now, before] = [this.wall(time), this.wall(previous)];
    const crosses = (length_s: number) => Math.floor(now / length_s) !== Math.floor(before / length_s);
    if (!crosses(DAY_S)) return WITHIN_DAY.find(([, length_s]) => crosses(length_s))?.[0] ?? LEAST;
    const [date, earlier] = [new Date(now * 1000), new Date(before * 1000)];
    if (date.getUTCFullYear() !== earlier.getUTCFullYear()) return YEAR;
    return date.getUTCMonth() === earlier.getUTCMonth() ? DAY : MONTH;
  }

  /** 2026, Mar, 5 or 09:30. */
  tick(time: number, weight: number): string {
    const date = new Date(this.wall(time) * 1000);
    if (weight === YEAR) return String(date.getUTCFullYear());
    if (weight === MONTH) return MONTHS[date.getUTCMonth()] as string;
    return weight === DAY ? String(date.getUTCDate()) : this.hour(date);
  }

  /** Thu Mar 5, 2026, and 09:30 on an intraday chart. */
  full(time: number): string {
    const date = new Date(this.wall(time) * 1000);
    const day = `${MONTHS[date.getUTCMonth()]} ${date.getUTCDate()}, ${date.getUTCFullYear()}`;
    return `${WEEKDAYS[date.getUTCDay()]} ${day}${this.intraday ? ` ${this.hour(date)}` : ""}`;
  }

  /** A bar's time on this clock's axis. A date starts at the exchange's midnight, and an hour has its date. */
  onAxis(time: number, interval: string): number {
    if (isIntraday(interval) === this.intraday) return time;
    return this.intraday ? time - this.offsetAt(time - this.offsetAt(time)) : time + this.offsetAt(time);
  }

  /** New York time */
  get name(): string {
    const city = this.zone.split("/").at(-1) as string;
    return city === "UTC" ? city : `${city.replaceAll("_", " ")} time`;
  }

  private hour(date: Date): string {
    return date.toISOString().slice(11, this.seconds ? 19 : 16);
  }

  /** From 1d up, a bar's time is already midnight UTC of the exchange's date. */
  private wall(time: number): number {
    return this.intraday ? time + this.offsetAt(time) : time;
  }

  private offsetAt(time: number): number {
    // Asking Intl about every bar would cost more than drawing it, so ask once a day unless the clocks change.
    const day = Math.floor(time / DAY_S);
    const offset = this.dayOffset(day);
    return offset === this.dayOffset(day + 1) ? offset : this.offset(time);
  }

  private dayOffset(day: number): number {
    const offset = this.offsetByDay.get(day) ?? this.offset(day * DAY_S);
    this.offsetByDay.set(day, offset);
    return offset;
  }

  private offset(time: number): number {
    const [, sign, hours, minutes] = /GMT([+-])(\d+):(\d+)/.exec(this.offsetName.format(time * 1000)) ?? [];
    return sign ? Number(`${sign}1`) * (Number(hours) * 3_600 + Number(minutes) * 60) : 0;
  }
}
