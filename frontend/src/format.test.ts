import { expect, test } from "vitest";
import { age, exact, percent, price } from "./format";

test("a change that rounds to nothing has no sign", () => {
  expect([2.104, -0.35, -0.001, 0.001].map(percent)).toEqual(["+2.10%", "−0.35%", "0.00%", "0.00%"]);
});

test("prices keep the decimals they need, from a fraction of a cent to six figures", () => {
  expect([280, 1.15949, 0.00001234, 712345.67].map(exact)).toEqual([
    "280.00",
    "1.15949",
    "0.00001234",
    "712,345.67",
  ]);
  expect(price(0.00001234, 8)).toBe("0.00001234");
});

test("an age is never negative, even when the reader's clock is behind", () => {
  expect([-30, 300, 7_200, 864_000].map((seconds) => age(0, seconds))).toEqual([
    "just now",
    "5 min ago",
    "2 h ago",
    "10 days ago",
  ]);
});
