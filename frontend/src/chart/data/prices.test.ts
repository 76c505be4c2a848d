import { expect, test } from "vitest";
import { heikinAshi } from "./heikinAshi";
import { fullText, roundedText } from "./prices";

test.each([
  [1.15949, 4, "1.15949"],
  [0.00001234, 2, "0.00001234"],
  [280, 2, "280.00"],
  [0.1 + 0.2, 2, "0.30"],
  [745_300, 2, "745,300.00"],
])("a chosen price of %d keeps every figure", (value, decimals, text) => {
  expect(fullText(value, decimals)).toBe(text);
});

test("a measured price is rounded, but never to nothing", () => {
  expect([roundedText(254.630004882, 2), roundedText(0.0034375, 2)]).toEqual(["254.63", "0.00344"]);
});

test("a Heikin-Ashi bar opens in the middle of the one before and closes at its own mean", () => {
  const smooth = heikinAshi({ open: [10, 20], high: [14, 24], low: [8, 18], close: [12, 22] });
  expect(smooth).toEqual({ open: [11, 11], high: [14, 24], low: [8, 11], close: [11, 21] });
});
