/** The watchlist's prices. */

import { computed } from "@preact/signals";
import { refreshed } from "../session/refresh";
import { chart } from "../session/state";
import { read } from "../session/tools";
import type { Watchlist } from "../wire";

const EVERY_MS = 10_000;
/** A long list is asked about less often, so that it does not use up the feed's rate limit. */
const MS_A_SYMBOL = 200;

export const quotes = refreshed(
  () => chart.value?.watchlist.join(" ") ?? "",
  async () => (await read<Watchlist>("get_watchlist")).rows,
  () => Math.max(EVERY_MS, MS_A_SYMBOL * (chart.peek()?.watchlist.length ?? 0)),
);

export const quoteRows = computed(() => new Map(quotes.rows.value.map((row) => [row.symbol, row])));
