import { expect, test } from "vitest";
import { looksLikeList, symbolsIn, textOf } from "./symbols";

test.each([
  ["AAPL, msft  NVDA\nBRK.B;aapl", ["AAPL", "msft", "NVDA", "BRK.B"]],
  ["###Big tech,NASDAQ:AAPL,###MY COINS,BINANCE:BTCUSDT", ["NASDAQ:AAPL", "BINANCE:BTCUSDT"]],
  ["###Section one\r\nLSE:BP\r\n", ["LSE:BP"]],
  [
    '\uFEFFName,Ticker,Price\r\n"Apple, Inc.",AAPL,1\r\n"The ""B""\nshares","BRK B",2\r\n\r\n',
    ["AAPL", "BRK B"],
  ],
  ['\uFEFF"Symbol"\r\n"^GSPC"\r\nGC=F', ["^GSPC", "GC=F"]],
  ["Fund holdings\nAs of,Friday\n\nsymbol;Weight\nSAP.DE;1,5", ["SAP.DE"]],
  ["No.\tTicker\n1\tAMD", ["AMD"]],
  [" \n", []],
])("%j has the symbols %j", (text, symbols) => expect(symbolsIn(text)).toEqual(symbols));

test("tickers are a list, and a company's name is not", () => {
  const texts = ["AAPL MSFT", "aapl, msft", "Bank of America", "AAPL"];
  expect(texts.map(looksLikeList)).toEqual([true, true, false, false]);
});

test("a spreadsheet's Unicode text is read", async () => {
  expect(await textOf(new Blob([new Uint8Array([0xff, 0xfe, 65, 0, 66, 0])]))).toBe("AB");
});
