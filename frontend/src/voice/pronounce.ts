/** A reply's text, respelled so that a synthesiser says it as a trader would. */

const SAID: Record<string, string> = {
  "^GSPC": "S and P 500",
  "^IXIC": "Nasdaq",
  "^NDX": "Nasdaq 100",
  "^DJI": "Dow",
  "^RUT": "Russell 2000",
  "^VIX": "vix",
  "^FTSE": "footsie",
  "GC=F": "gold futures",
  "SI=F": "silver futures",
  "CL=F": "crude oil futures",
  "BTC-USD": "Bitcoin",
  "ETH-USD": "Ethereum",
  "SOL-USD": "Solana",
  "S&P": "S and P",
  YTD: "year to date",
};
/** Capitals that are said as a word. */
const WORDS = new Set("ARM COIN COST HOOD MAX META NOW SHOP SNAP SNOW SPY UBER VIX".split(" "));
const CURRENCIES: Record<string, string> = {
  AUD: "Aussie",
  CAD: "Canadian dollar",
  CHF: "Swiss franc",
  EUR: "euro",
  GBP: "pound",
  JPY: "yen",
  NZD: "kiwi",
  USD: "dollar",
};
const UNITS: Record<string, string> = {
  m: "minute",
  h: "hour",
  d: "day",
  wk: "week",
  mo: "month",
  D: "day",
  M: "month",
  Y: "year",
};

const SYMBOL = /(?<![\w^])(?:S&P|\^?[A-Z]{2,}(?:=[FX]|-[A-Z]+|\.[A-Z]{1,2})?)(?![\w])/g;

function symbol(text: string): string {
  const [, root = "", suffix = ""] = /^\^?([A-Z]*)(.*)$/.exec(text) ?? [];
  const letters = (part: string) =>
    WORDS.has(part) || part.length > 5 ? part.toLowerCase() : [...part].join(".");
  if (SAID[text]) return SAID[text];
  if (suffix === "=F") return `${letters(root)} futures`;
  if (suffix === "=X") return root.replace(/.../g, (code) => `${CURRENCIES[code] ?? letters(code)} `).trim();
  return suffix && suffix !== "-USD" ? `${letters(root)} ${letters(suffix.slice(1))}` : letters(root);
}

/** Always with "point": "two fifty" would not tell the listener whether 250 or 2.50 was drawn. */
function number(_: string, dollars: string, whole: string, fraction = ""): string {
  const digits = [...fraction.replace(/0+$/, "")].join(" ");
  return `${whole}${digits && ` point ${digits}`}${dollars && " dollars"}`;
}

/** `spoken` has the words that the server says are not spelled out. */
export function pronounce(text: string, spoken: Record<string, string> = {}): string {
  return text
    .replace(/https?:\S+|[*_`#]/g, "")
    .replace(SYMBOL, (found) => spoken[found] ?? symbol(found))
    .replace(/(?<![\d.,])\b(\d{1,2})(wk|mo|[mhdDMY])\b/g, (_, count, unit) => `${count} ${UNITS[unit]}`)
    .replace(/(?<=^|[\s(])([+−-])(?=\$?\d)/g, (_, sign) => (sign === "+" ? "plus " : "minus "))
    .replace(/(\$?)(\d+(?:,\d{3})*)(?:\.(\d+))?/g, number)
    .replace(/%/g, " percent");
}
