/** What lists are called on the page. */

import type { Choices } from "../controls/fields";
import { chart } from "../session/state";
import { type BuiltInList, FIRST_LIST } from "../wire";

const BUILT_IN: Record<BuiltInList, string> = {
  sp500: "S&P 500",
  sectors: "Sector funds",
  crypto: "Main coins",
  all: "All your files",
};
const TITLES = new Map([[FIRST_LIST, "My watchlist"], ...Object.entries(BUILT_IN)]);

export function listTitle(name: string): string {
  return TITLES.get(name) ?? name;
}

/** The user's own, and then the built-in ones. */
export function listChoices(): Choices {
  return [...(chart.value?.lists ?? []), ...Object.keys(BUILT_IN)].map((name) => [name, listTitle(name)]);
}
