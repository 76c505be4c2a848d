import { expect, test } from "vitest";
import type { CatalogueEntry } from "../wire";
import { fullName, search, withDefaults } from "./catalogue";
import { sameLine } from "./settings";

function entry(name: string, title: string, words: string[], about = ""): CatalogueEntry {
  const settings = [{ name: "period", kind: "length", default: 14, least: 1, most: 1_000 } as const];
  return { name, title, words, about, pane: "own", formula: "", settings };
}

const MFI = entry("MFI", "MFI", ["money flow index"], "RSI's idea applied to volume.");
const STOCH_RSI = entry("STOCH_RSI", "Stoch RSI", ["stochastic rsi"]);
const CATALOGUE = [MFI, STOCH_RSI, entry("RSI", "RSI", ["relative strength index"])];

test.each([
  ["rsi", ["RSI", "STOCH_RSI", "MFI"]],
  ["  Stoch-RSI", ["STOCH_RSI"]],
  ["index str", ["RSI"]],
  ["dex", []],
  ["", ["MFI", "STOCH_RSI", "RSI"]],
])("%j finds %j", (query, names) => expect(search(CATALOGUE, query).map(({ name }) => name)).toEqual(names));

test("a full name keeps its abbreviations in capitals", () => {
  expect(fullName(STOCH_RSI, CATALOGUE)).toBe("Stochastic RSI");
});

test("a setting is the same in a field of its own and among the others", () => {
  const onChart = { id: "i1", indicator: "MFI", period: 14, color: "red" };
  expect([
    sameLine(withDefaults(MFI), onChart),
    sameLine(withDefaults(MFI), { ...onChart, period: 9 }),
  ]).toEqual([true, false]);
});
