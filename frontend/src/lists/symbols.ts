/** Finds the symbols in pasted text or a file. Spellings such as NASDAQ:AAPL are the server's to read. */

import { MAX_SYMBOL_TEXT } from "../wire";

const HEADING = /^(symbols?|tickers?|ticker[ _]symbol)$/i;
/** A fund's list of holdings starts with some lines about the fund. */
const HEADING_WITHIN_ROWS = 15;

export function symbolsIn(text: string): string[] {
  const plain = text.replace(/^\uFEFF/, "");
  const seen = new Set<string>();
  return (columnIn(plain) ?? loose(plain))
    .map((symbol) => symbol.slice(0, MAX_SYMBOL_TEXT))
    .filter((symbol) => symbol && !seen.has(symbol.toUpperCase()) && seen.add(symbol.toUpperCase()));
}

/** Whether several words are surely tickers, and not a name such as Bank of America. */
export function looksLikeList(text: string): boolean {
  const { length } = symbolsIn(text);
  return length > 1 && (/[,;\t\n]/.test(text.trim()) || !/[a-z]/.test(text) || length > 5);
}

/** A spreadsheet's "Unicode text" is UTF-16. */
export async function textOf(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

/** TradingView names each section of a list with ###, up to the next comma. */
function loose(text: string): string[] {
  return text.replace(/###[^,\r\n]*/g, "").split(/[\s,;"]+/);
}

function columnIn(text: string): string[] | null {
  for (const separator of [",", ";", "\t"]) {
    const rows = rowsOf(text, separator);
    const top = rows.slice(0, HEADING_WITHIN_ROWS).findIndex((row) => row.some((cell) => HEADING.test(cell)));
    const column = rows[top]?.findIndex((cell) => HEADING.test(cell)) ?? -1;
    const cells = rows.slice(top + 1).flatMap((row) => row[column] || []);
    if (cells.length > 0) return cells.filter((cell) => !cell.startsWith("###"));
  }
  return null;
}

function rowsOf(text: string, separator: string): string[][] {
  const cell = new RegExp(
    `(?: *"((?:[^"]|"")*)" *|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`,
    "g",
  );
  const rows: string[][] = [[]];
  for (const [, quoted, bare, end] of text.matchAll(cell)) {
    rows.at(-1)?.push((quoted ?? bare ?? "").trim());
    if (end !== separator) rows.push([]);
  }
  return rows;
}
