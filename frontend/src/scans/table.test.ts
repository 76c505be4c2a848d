import { expect, test } from "vitest";
import type { Match, Screen } from "../wire";
import { byReason, columnsOf, matchesAsCsv, orderOf, sorted } from "./table";

function match(symbol: string, price: number, terms: Match["terms"]): Match {
  return { symbol, name: symbol, value: null, price, change_percent: -1.5, terms };
}

const SCREEN = {
  sort: "-roc(5)",
  ascending: false,
  columns: [
    { formula: "-roc(5)", title: "", unit: "percent" },
    { formula: "sma(50)", title: "", unit: "price" },
    { formula: "volume", title: "", unit: "volume" },
    { formula: "up", title: "", unit: "condition" },
  ],
  matches: [
    match("EURUSD=X", 1.1595, [2, 1.16123, null, 1]),
    match("NEW", 1_200, [null, 1_100.129, 48_210_000, 0]),
    match("SHIB-USD", 0.00001234, [-3, 0.000012, 5, null]),
  ],
} as Screen;

test("each column is written in its unit, and a small price keeps its figures", () => {
  expect(SCREEN.matches.map((row) => columnsOf(SCREEN).map(({ text }) => text(row)))).toEqual([
    ["EURUSD=X", "1.1595", "−1.50%", "2.00%", "1.1612", "–", "Yes"],
    ["NEW", "1,200.00", "−1.50%", "–", "1,100.13", "48.21M", "No"],
    ["SHIB-USD", "0.00001234", "−1.50%", "−3.00%", "0.00001200", "5", "–"],
  ]);
});

test("a row with no value comes last either way", () => {
  const key = orderOf(SCREEN)?.key ?? "";
  const symbols = (ascending: boolean) => sorted(SCREEN, { key, ascending }).map(({ symbol }) => symbol);
  expect(symbols(false)).toEqual(["EURUSD=X", "SHIB-USD", "NEW"]);
  expect(symbols(true)).toEqual(["SHIB-USD", "EURUSD=X", "NEW"]);
});

test("the CSV has every figure unrounded, under headings that stay text", () => {
  expect(matchesAsCsv(SCREEN, SCREEN.matches).split("\r\n").slice(0, 2)).toEqual([
    "Symbol,Name,Price,Change %,'-roc(5),sma(50),volume,up",
    "EURUSD=X,EURUSD=X,1.1595,-1.5,2,1.16123,,1",
  ]);
});

test("symbols that failed alike are named together", () => {
  const failed = Object.entries({
    A: "A has too few bars.",
    B: "B has too few bars.",
    C: "C's price is odd.",
    I: "Its file is gone.",
  });
  expect([...byReason(failed.map(([symbol, problem]) => ({ symbol, problem })))]).toEqual([
    ["It has too few bars.", ["A", "B"]],
    ["Its price is odd.", ["C"]],
    ["Its file is gone.", ["I"]],
  ]);
});
