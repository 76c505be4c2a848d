import { expect, test } from "vitest";
import { at, DAY, times } from "../samples";
import { positionOf, timeAt } from "./timeline";

test("an anchor at 09:35 lies a third of the way through the 09:30 bar of fifteen minutes", () => {
  const bars = { time: times(at("2026-03-04T14:30Z"), 26, 900), ahead: [], bar_s: 900 };
  expect(positionOf(bars, at("2026-03-04T14:35Z"))).toBeCloseTo(1 / 3);
});

test("a Wednesday lies two sevenths of the way through its week", () => {
  const weeks = { time: times(at("2026-02-23"), 4, 7 * DAY), ahead: [], bar_s: 7 * DAY };
  expect(positionOf(weeks, at("2026-03-04"))).toBeCloseTo(1 + 2 / 7);
});

test("beyond the ends a bar stands for bar_s seconds", () => {
  const bars = { time: [1_000, 2_000], ahead: [], bar_s: 50 };
  expect([positionOf(bars, 900), positionOf(bars, 2_150)]).toEqual([-2, 4]);
});

test("every time comes back from its position, across weekends and beyond the ends", () => {
  const weekdays = times(at("2026-03-02"), 30).filter((_, n) => n % 7 < 5);
  const bars = { time: weekdays.slice(0, 15), ahead: weekdays.slice(15), bar_s: 1.4 * DAY };
  for (const time of times(at("2026-02-20"), 700, 7_001))
    expect(timeAt(bars, positionOf(bars, time))).toBe(time);
});

test("the bar after Friday's last is Monday's first", () => {
  const bars = { time: [at("2026-03-06T20:55Z")], ahead: times(at("2026-03-09T13:30Z"), 3, 300), bar_s: 300 };
  expect(timeAt(bars, 2)).toBe(at("2026-03-09T13:35Z"));
});
