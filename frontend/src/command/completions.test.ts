import { expect, test } from "vitest";
import { complete } from "./completions";

const KNOWN = ["Show me Tesla and add RSI", "add rsi", "Add RSI", "Add MACD", "Morning brief"];

test("sentences that go on from the typed text come before those that only share its words", () => {
  expect(complete("add r", KNOWN)).toEqual(["add rsi", "Show me Tesla and add RSI"]);
});

test("neither the sentence as typed nor the middle of a word is offered", () => {
  expect(complete("morning brief", KNOWN)).toEqual([]);
  expect(complete("esla", KNOWN)).toEqual([]);
});
