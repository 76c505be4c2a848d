import { expect, test } from "vitest";
import { pronounce } from "./pronounce";

test.each([
  ["Showing NVDA with RSI.", "Showing N.V.D.A with R.S.I."],
  ["SPY, MACD and VWAP", "spy, mac dee and vee wap"],
  ["BRK-B and VOD.L", "B.R.K B and V.O.D L"],
  ["^GSPC, the S&P", "S and P 500, the S and P"],
  ["BTC-USD against XRP-USD", "Bitcoin against X.R.P"],
  ["EURUSD=X, GC=F and NQ=F", "euro dollar, gold futures and N.Q futures"],
  ["NVIDIA is a name. I agree.", "nvidia is a name. I agree."],
])("tickers are spelled or named: %s", (text, said) =>
  expect(pronounce(text, { MACD: "mac dee", VWAP: "vee wap" })).toBe(said),
);

test.each([
  ["Support at 250.00.", "Support at 250."],
  ["Support at 2.50.", "Support at 2 point 5."],
  ["$64,300.25", "64,300 point 2 5 dollars"],
  ["1.15949 and 0.00001230", "1 point 1 5 9 4 9 and 0 point 0 0 0 0 1 2 3"],
  ["231.05 (-1.20%), +3%", "231 point 0 5 (minus 1 point 2 percent), plus 3 percent"],
  ["the 200-day, 5m bars, 1M", "the 200-day, 5 minute bars, 1 month"],
])("a number keeps its size when said: %s", (text, said) => expect(pronounce(text)).toBe(said));

test("markup and addresses are not read out", () => {
  expect(pronounce("**Up** today https://example.com/a").trim()).toBe("Up today");
});
