/** Words that platforms put in the names of their exports, and the dates and intervals that go with them. */
const NOT_A_SYMBOL =
  /^(historical\w*|history|data|download|export|prices?|quotes?|equity|eq|daily|weekly|monthly|\d+(m|min|h|d|wk|mo)?)$/i;
/** TradingView writes EXCHANGE_SYMBOL, interval. */
const TRADINGVIEW = /^(?:[A-Z0-9]+_)+([^_,]+), /;
/** MetaTrader 4 joins the bar's minutes to the pair. */
const METATRADER = /^([A-Z]{6})(?:1|5|15|30|60|240|1440|10080|43200)$/;

/** The symbol that a price file's name suggests, or "" when it suggests none. The user has the last word. */
export function guessSymbol(fileName: string): string {
  const stem = fileName.replace(/( \(\d+\))?\.(csv|txt|tsv|xlsx?|ods)$/i, "");
  const words = (TRADINGVIEW.exec(stem)?.[1] ?? stem)
    .split(/[\s_,]+/)
    .map((word) =>
      word
        .split("-")
        .filter((part) => !NOT_A_SYMBOL.test(part))
        .join("-"),
    )
    .filter((word) => /^\^?[A-Z0-9][A-Z0-9.=-]{0,14}$/i.test(word) && /[A-Z]/i.test(word));
  const likeliest = words.find((word) => word === word.toUpperCase()) ?? words[0] ?? "";
  return likeliest.toUpperCase().replace(METATRADER, "$1");
}
