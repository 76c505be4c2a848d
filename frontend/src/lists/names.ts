/** What lists are called on the page. */

import type { Choices } from "../controls/fields";
import { chart } from "../session/state";

export const FIRST_LIST = "watchlist";
export const MOST_SYMBOLS = 1_000;
export const NAME_LIMIT = 60;

const BUILT_IN = new Map([
  ["sp500", "S&P 500"],
  ["sectors", "Sector funds"],
  ["crypto", "Main coins"],
  ["all", "All your files"],
]);

export function listTitle(name: string): string {
  return name === FIRST_LIST ? "My watchlist" : (BUILT_IN.get(name) ?? name);
}

/** The user's own, and then the built-in ones. */
export function listChoices(): Choices {
  return [...(chart.value?.lists ?? []), ...BUILT_IN.keys()].map((name) => [name, listTitle(name)]);
}
