import { expect, test } from "vitest";
import { asCsv, barsAsCsv } from "./csv";
import { guessSymbol } from "./filename";

test.each([
  ["AAPL.csv", "AAPL"],
  ["BRK-B (2).csv", "BRK-B"],
  ["7203.T.csv", "7203.T"],
  ["EURUSD=X_5m.csv", "EURUSD=X"],
  ["^GSPC.csv", "^GSPC"],
  ["TSLA Historical Data.csv", "TSLA"],
  ["BATS_DLY_SPY, 5.csv", "SPY"],
  ["BTCUSDT-1h-2021-10.csv", "BTCUSDT"],
  ["EURUSD240.csv", "EURUSD"],
  ["Quote-Equity-INFY-EQ-01-01-2024.csv", "INFY"],
  ["spy_us_d.csv", "SPY"],
  ["my old NVDA prices.txt", "NVDA"],
  ["HistoricalData_1612345678.csv", ""],
])("%s suggests the symbol %j", (name, symbol) => expect(guessSymbol(name)).toBe(symbol));

test("text that starts like a formula stays text in a spreadsheet, and a negative number stays a number", () => {
  expect(asCsv([["=1+1", "+a", "-roc(1)", "@x", ' =A1,"b"', -1.5, null, "BRK-B"]])).toBe(
    `'=1+1,'+a,'-roc(1),'@x,"' =A1,""b""",-1.5,,BRK-B\r\n`,
  );
});

test("daily bars are saved by date, and shorter ones by the UTC instant", () => {
  const bars = { time: [1_767_225_600], open: [1], high: [2.5], low: [0.00001234], close: [2], volume: [0] };
  expect(barsAsCsv({ ...bars, interval: "1d" })).toBe(
    "date,open,high,low,close,volume\r\n2026-01-01,1,2.5,0.00001234,2,0\r\n",
  );
  expect(barsAsCsv({ ...bars, interval: "1m" })).toContain("\r\n2026-01-01T00:00:00Z,1,");
  expect(barsAsCsv({ ...bars, interval: "1mo" })).toContain("\r\n2026-01-01,1,");
});
