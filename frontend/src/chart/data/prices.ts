/** How many decimals a price gets on the chart. */

import { price } from "../../format";

const MOST_DECIMALS = 14;

/** The symbol's usual decimals, or enough for three figures: a split-adjusted old price can be tiny. */
export function decimalsFor(value: number, usual: number): number {
  if (!value) return usual;
  return Math.min(MOST_DECIMALS, Math.max(usual, 2 - Math.floor(Math.log10(Math.abs(value)))));
}

export function rounded(value: number, usual: number): number {
  return Number(value.toFixed(decimalsFor(value, usual)));
}

/** For a price that was measured or computed. */
export function roundedText(value: number, usual: number): string {
  return price(value, decimalsFor(value, usual));
}

/** For a price that was chosen, which keeps every figure: 1.15949 stays so on a chart of four decimals. */
export function fullText(value: number, usual: number): string {
  const chosen = Number(value.toPrecision(12));
  let decimals = usual;
  while (decimals < MOST_DECIMALS && Number(chosen.toFixed(decimals)) !== chosen) decimals += 1;
  return price(chosen, decimals);
}
