/** Where a value lies along a plot's side, and which values are labelled. */

import { Clock } from "../../chart/data/clock";
import { barAt } from "../../chart/data/timeline";
import { compact, DAY_S, signed } from "../../format";

/** Room for the labels of a line's highest and lowest points. */
const PADDING = 0.16;
/** Past this ratio of highest to lowest, a linear axis flattens the early years. */
const LOG_FROM = 8;

interface Tick {
  value: number;
  label: string;
}

export interface Axis {
  title: string;
  ticks: Tick[];
  /** From 0 at its start to 1 at its end. */
  share(value: number): number;
}

/** It always holds zero. */
export function percentAxis(title: string, values: readonly number[], most: number): Axis {
  const [least, greatest] = [Math.min(0, ...values), Math.max(0, ...values)];
  const room = (greatest - least || 1) * PADDING;
  const [low, high] = [least - room, greatest + room];
  const step = roundStep((high - low) / most);
  const decimals = Math.max(0, -Math.floor(Math.log10(step)));
  const ticks = multiples(step, low, high).map((value) => ({
    value,
    label: value ? `${signed(value, decimals)}%` : "0%",
  }));
  return { title, ticks, share: between(low, high) };
}

/** For what 1 became. */
export function growthAxis(values: readonly number[], most: number): Axis {
  const [least, greatest] = [Math.min(...values), Math.max(...values)];
  if (least <= 0 || greatest / least < LOG_FROM) {
    const changes = values.map((growth) => 100 * (growth - 1));
    const { title, ticks, share } = percentAxis("Change since the start", changes, most);
    return {
      title,
      ticks: ticks
        .map(({ value, label }) => ({ value: 1 + value / 100, label }))
        // No more than everything can be lost, unless the prices themselves go below zero.
        .filter(({ value }) => value >= Math.min(0, least)),
      share: (growth) => share(100 * (growth - 1)),
    };
  }
  const room = Math.log10(greatest / least) * PADDING;
  const [low, high] = [Math.log10(least) - room, Math.log10(greatest) + room];
  const along = between(low, high);
  const leads = 3 * (high - low) <= most + 1 ? [1, 2, 5] : 2 * (high - low) <= most + 1 ? [1, 3] : [1];
  const ticks = multiples(Math.ceil((high - low) / (most + 1)), Math.floor(low), high)
    .flatMap((power) => leads.map((lead) => lead * 10 ** power))
    .filter((value) => Math.log10(value) >= low && Math.log10(value) <= high)
    .map((value) => ({ value, label: value < 1e-4 ? (100 * value).toPrecision(1) : compact(100 * value) }));
  return { title: "What 100 became (log scale)", ticks, share: (growth) => along(Math.log10(growth)) };
}

export function countAxis(title: string, last: number, most: number): Axis {
  const values = multiples(Math.max(1, roundStep(last / most)), 0, last);
  return { title, ticks: values.map((value) => ({ value, label: String(value) })), share: between(0, last) };
}

/** A place for each name, with as many of them labelled as fit. */
export function nameAxis(names: readonly string[], most: number): Axis {
  const every = Math.ceil(names.length / most);
  const ticks = names.map((label, value) => ({ value, label }));
  return {
    title: "",
    ticks: ticks.filter(({ value }) => (names.length - 1 - value) % every === 0),
    share: between(-0.5, names.length - 0.5),
  };
}

/** `times` are evenly spaced bars. Intraday ones are laid side by side, without the nights between. */
export function timeAxis(times: readonly number[], clock: Clock, most: number): Axis {
  const [first, last] = [times[0] as number, times.at(-1) as number];
  if (!clock.intraday) return { title: "", ticks: dateTicks(first, last, most), share: between(first, last) };
  const weighted = times.slice(1).map((value, row) => {
    const weight = clock.weight(value, times[row] as number);
    return { value, weight, row };
  });
  const chosen: typeof weighted = [];
  for (const each of weighted.toSorted((one, other) => other.weight - one.weight)) {
    if (chosen.every(({ row }) => Math.abs(row - each.row) >= times.length / most)) chosen.push(each);
  }
  const days = new Clock(clock.zone, "1d");
  const label = (time: number, weight: number) => {
    const tick = clock.tick(time, weight);
    return tick.includes(":") ? tick : dateLabel(days.onAxis(time, clock.interval), "day");
  };
  return {
    title: clock.name,
    ticks: chosen.map(({ value, weight }) => ({ value, label: label(value, weight) })),
    share: (time) => Math.max(0, barAt(times, time)) / (times.length - 1),
  };
}

function dateTicks(first: number, last: number, most: number): Tick[] {
  const days = (last - first) / DAY_S / most;
  if (days <= 14) {
    const step = ([1, 2, 7].find((each) => each >= days) ?? 14) * DAY_S;
    return multiples(step, first, last).map((value) => ({ value, label: dateLabel(value, "day") }));
  }
  const step =
    [1, 2, 3, 6].find((months) => months * 30.5 >= days) ?? 12 * roundStep(Math.max(1, days / 366));
  const monthOf = (time: number) => {
    const date = new Date(time * 1000);
    return date.getUTCFullYear() * 12 + date.getUTCMonth();
  };
  return multiples(step, monthOf(first - 1) + 1, monthOf(last)).map((month) => {
    const value = Date.UTC(Math.floor(month / 12), month % 12) / 1000;
    return { value, label: month % 12 ? dateLabel(value, "month") : String(month / 12) };
  });
}

function dateLabel(time: number, unit: "day" | "month"): string {
  const day = unit === "day" ? "numeric" : undefined;
  return new Date(time * 1000).toLocaleDateString("en-US", { month: "short", day, timeZone: "UTC" });
}

function between(low: number, high: number): (value: number) => number {
  return (value) => (value - low) / (high - low);
}

/** The least of 1, 2, 5, 10, 20 and so on that is no smaller. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return ([1, 2, 5].find((lead) => lead * power >= least) ?? 10) * power;
}

function multiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}
