import { expect, test } from "vitest";
import { chartWith, plotted } from "../chart/samples";
import type { AlertRow, Firing, Indicator, Level, Series } from "../wire";
import { firingsOf, notificationsFor } from "./firings";
import { ruleOf, type Subject, subjectsOn } from "./subjects";

function subjectsOf(indicator: Omit<Indicator, "id">, { plots }: Series): Subject[] {
  return subjectsOn(chartWith({ indicators: [{ id: "i1", ...indicator }] }), plots).slice(1);
}

test("an indicator with settings beyond a length is armed as a formula with its own", () => {
  const lines = {
    macd: { formula: "macd(8, 21, 5)", values: [] },
    signal: { formula: "macd(8, 21, 5).signal", values: [] },
  };
  const series = plotted(lines, { title: "MACD 8 21 5", pane: "own" });
  const subjects = subjectsOf({ indicator: "MACD", period: null, fast: 8, slow: 21, signal: 5 }, series);
  expect(subjects.map((subject) => [subject.label, ruleOf(subject, -0.5, "above")])).toEqual([
    ["MACD 8 21 5 reaches a value", { formula: "crossover(macd(8, 21, 5), -0.5)" }],
    ["MACD 8 21 5 signal reaches a value", { formula: "crossover(macd(8, 21, 5).signal, -0.5)" }],
  ]);
});

test("one with only a length is a level alert, which the chart can draw", () => {
  const series = plotted({ value: { formula: "sma(50)", values: [] } });
  const [subject] = subjectsOf({ indicator: "SMA", period: 50 }, series);
  expect(ruleOf(subject as Subject, Number.NaN, "")).toEqual({ indicator: "SMA", period: 50 });
});

test("a line of a symbol that has left the chart is named in a formula", () => {
  const level: Level = { id: "d3", type: "level", price: 5, label: null, author: "user" };
  const subject = subjectsOn(chartWith({ drawings: [level] }), {})[1] as Subject;
  expect(ruleOf(subject, 0, "below", true)).toEqual({ drawing: "d3", direction: "below" });
  expect(ruleOf(subject, 0, "below", false)).toEqual({ formula: 'crossunder(close, line("d3"))' });
});

function firedFor(symbols: string[], count = 1) {
  const firing: Firing = { version: 1, time: 5, price: 1, text: "It rose.", unread: true, count, bar: null };
  return firingsOf([
    { id: "a1", firings: Object.fromEntries(symbols.map((each) => [each, firing])) } as AlertRow,
  ]);
}

test("each symbol and each repeat is a firing of its own", () => {
  expect(new Set([...firedFor(["A", "B"]), ...firedFor(["A"], 2)].map(({ key }) => key)).size).toBe(3);
});

test("a few firings are notified one by one, and a flood together", () => {
  expect(notificationsFor(firedFor(["A", "B"])).map(({ title }) => title)).toEqual(["A alert", "B alert"]);
  expect(notificationsFor(firedFor([..."ABCDEF"]))).toMatchObject([
    { title: "6 alerts", body: "A, B, C, D, E, F" },
  ]);
});
