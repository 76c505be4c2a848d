import { expect, test } from "vitest";
import { Clock } from "../../chart/data/clock";
import { type Axis, growthAxis, percentAxis, timeAxis } from "./axes";

const labels = ({ ticks }: Axis) => ticks.toSorted((a, b) => a.value - b.value).map(({ label }) => label);
const seconds = (iso: string) => Date.parse(iso) / 1000;

test("per cents are round, hold zero, and have the decimals that tell them apart", () => {
  expect(labels(percentAxis("", [12, 31], 6))).toEqual(["0%", "+10%", "+20%", "+30%"]);
  expect(labels(percentAxis("", [-0.11, 0.1], 4))).toEqual(["−0.1%", "0%", "+0.1%"]);
});

test("money that never moved still has an axis", () => {
  expect(growthAxis([1, 1], 6).share(1)).toBeCloseTo(0.5);
});

test("great growth is drawn on a log scale, unless all the money was lost", () => {
  const log = growthAxis([1, 1_000], 5);
  expect([log.title, labels(log)]).toEqual(["What 100 became (log scale)", ["100", "1K", "10K", "100K"]]);
  expect(log.share(100) - log.share(10)).toBeCloseTo(log.share(10) - log.share(1));
  expect(labels(growthAxis([0, 1, 2], 3))).toEqual(["−100%", "0%", "+100%"]);
});

test("dates are labelled by years, months or days, as many as fit", () => {
  const between = (first: string, last: string) =>
    labels(timeAxis([seconds(first), seconds(last)], new Clock("UTC", "1d"), 5));
  expect(between("2004-06-01", "2021-03-01")).toEqual(["2005", "2010", "2015", "2020"]);
  expect(between("2019-12-31", "2020-12-31")).toEqual(["2020", "Apr", "Jul", "Oct"]);
  expect(between("2020-03-16", "2020-03-18")).toEqual(["Mar 16", "Mar 17", "Mar 18"]);
});

test("a night takes no room on an intraday axis, whose dates are the exchange's", () => {
  const times = ["09T04:00", "09T05:00", "09T23:00", "10T00:00"].map((at) => seconds(`2026-03-${at}Z`));
  const axis = timeAxis(times, new Clock("Australia/Sydney", "1h"), 1);
  expect(times.map(axis.share)).toEqual([0, 1 / 3, 2 / 3, 1]);
  expect(labels(axis)).toEqual(["Mar 10"]);
});
