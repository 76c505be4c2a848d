import { expect, test } from "vitest";
import { isoDay } from "../format";
import type { Returns } from "../wire";
import { bestAndWorst, byYear, nameOf, spanOf, tallyOf } from "./periods";

test.each([
  ["2020", "year", "2020", "2020-01-01", "2020-12-31"],
  ["2020-Q4", "quarter", "Q4 2020", "2020-10-01", "2020-12-31"],
  ["2020-02", "month_of_year", "Feb 2020", "2020-02-01", "2020-02-29"],
  ["2020-12-28", "week", "Dec 28, 2020", "2020-12-28", "2021-01-03"],
  ["1929-10-28", "day", "Oct 28, 1929", "1929-10-28", "1929-10-28"],
] as const)("%s by %s is called %s, and runs from %s to %s", (period, by, name, first, last) => {
  const { start, end } = spanOf(period, by);
  expect([nameOf(period), isoDay(start), isoDay(end)]).toEqual([name, first, last]);
});

test("a month's tally leaves out a part month", () => {
  const years = byYear([
    { period: "2020-09", change_percent: -4 },
    { period: "2021-09", change_percent: 1 },
    { period: "2022-09", change_percent: 50, partial: true },
  ]);
  expect(years.map(({ year }) => year)).toEqual(["2022", "2021", "2020"]);
  expect(tallyOf(years, 8)).toEqual({ count: 2, rose: 1, mean: -1.5 });
  expect(tallyOf(years, 0)).toEqual({ count: 0, rose: 0, mean: null });
});

test("the worst day is listed even when its row was not kept, and no day is listed twice", () => {
  const rows = [3, -1, 2].map((change_percent, day) => ({ period: `2020-01-0${day + 1}`, change_percent }));
  const result = { rows, best: rows[0], worst: { period: "1987-10-19", change_percent: -20 } } as Returns;
  expect(bestAndWorst(result, 5).map((end) => end.map((row) => row.change_percent))).toEqual([
    [3, 2],
    [-20, -1],
  ]);
});
