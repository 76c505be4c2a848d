import { expect, test } from "vitest";
import type { Word } from "../wire";
import { callAt, offersAt } from "./completion";

function word(name: string, insert = name, lines: string[] = [], kind: Word["kind"] = "function"): Word {
  return { name, kind, insert, usage: name, about: "", lines };
}

const WORDS = [
  word("mat_hold", "mat_hold", [], "candle"),
  word("close"),
  word("my_pullback", "my_pullback", [], "own"),
  word("macd", "macd(12, 26, 9)", ["macd", "signal", "histogram"]),
  word("max", "max("),
  word("golden_cross"),
  word("crossover", "crossover("),
  word("order_block"),
];

/** The bar is the caret. */
function completed(typed: string): string[] {
  const text = typed.replace("|", "");
  return offersAt(text, typed.indexOf("|"), WORDS).map(
    ({ start, end, insert }) => text.slice(0, start) + insert + text.slice(end),
  );
}

test.each([
  ["1 + MA|", ["1 + macd(12, 26, 9)", "1 + max(", "1 + mat_hold"]],
  ["cro|", ["crossover(", "golden_cross"]],
  ["ta.mac|", ["ta.macd(12, 26, 9)"]],
  ["mac|x(8, 21, 5)", ["macd(8, 21, 5)"]],
  ["macd(max(1, 2), 26).s| > 0", ["macd(max(1, 2), 26).signal > 0"]],
  ["up and my pull|", ["up and my_pullback"]],
  ["macd.h|", ["macd.histogram"]],
  ['of("A)", macd().s|', ['of("A)", macd().signal']],
])("%s is completed", (typed, wanted) => expect(completed(typed)).toEqual(wanted));

test.each(["close|", "my pullback|", "close > |", 'of("MA|', "1.|", "2e|", "close or|", "max(1, 2).|"])(
  "%s is left alone",
  (typed) => expect(completed(typed)).toEqual([]),
);

test("the caret is in the innermost call that is still open", () => {
  const text = "crossover(max((close + 1), 2), ";
  expect([20, text.length, 0].map((caret) => callAt(text, caret, WORDS)?.name)).toEqual([
    "max",
    "crossover",
    undefined,
  ]);
});
