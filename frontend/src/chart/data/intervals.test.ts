import { expect, test } from "vitest";
import { at, times } from "../samples";
import { Clock } from "./clock";
import { rowHolding, rowsSpanned } from "./intervals";

function candles(interval: string, time: number[], zone = "America/New_York") {
  return { series: { time }, clock: new Clock(zone, interval) };
}

const DAYS = candles("1d", ["2026-02-26", "2026-02-27", "2026-03-02", "2026-03-03"].map(at));
const WEEKS = candles("1wk", ["2026-02-23", "2026-03-02"].map(at));
const HOURS = candles(
  "1h",
  ["2026-03-02", "2026-03-03"].flatMap((day) => times(at(`${day}T14:30Z`), 7, 3_600)),
);

test.each([
  ["an hour on its day", DAYS, "2026-03-02T20:30Z", "1h", 2],
  ["an evening on the exchange's date, not UTC's", DAYS, "2026-03-03T00:30Z", "30m", 2],
  ["a day on its week", WEEKS, "2026-02-27", "1d", 0],
  ["a day on its first hour", HOURS, "2026-03-03", "1d", 7],
  ["five minutes on their hour", HOURS, "2026-03-02T15:25Z", "5m", 0],
  ["a month that starts on a Sunday on its Monday", DAYS, "2026-03-01", "1mo", 2],
  ["a day before those held nowhere", HOURS, "2026-02-27", "1d", null],
  ["a day after those held nowhere", WEEKS, "2026-03-09", "1d", null],
])("a mark puts %s", (_, shown, time, interval, row) =>
  expect(rowHolding(shown, at(time), interval)).toBe(row),
);

test("a date in Sydney starts before it does in UTC", () => {
  const sydney = candles("1h", ["2026-01-13T04:00Z", "2026-01-13T23:00Z"].map(at), "Australia/Sydney");
  expect(rowHolding(sydney, at("2026-01-14"), "1d")).toBe(1);
  expect(
    rowHolding(
      candles("1d", ["2026-01-13", "2026-01-14"].map(at), "Australia/Sydney"),
      at("2026-01-13T23:00Z"),
      "1h",
    ),
  ).toBe(1);
});

test("a range takes in the whole of its last bar, and is cut to the candles held", () => {
  expect(rowsSpanned(HOURS, { start: at("2026-01-05"), end: at("2026-03-02") }, "1d")).toEqual([0, 6]);
  expect(rowsSpanned(DAYS, { start: at("2026-02-01"), end: at("2026-02-01") }, "1mo")).toEqual([0, 1]);
});
