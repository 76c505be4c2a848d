/** The watchlist's prices. */

import { computed } from "@preact/signals";
import { refreshed } from "../session/refresh";
import { chart, playing, replayTime } from "../session/state";
import { read } from "../session/tools";
import type { Watchlist } from "../wire";

const EVERY_MS = 10_000;
const PLAYING_EVERY_MS = 1_000;
/** A long list is asked about less often, so that it does not use up the feed's rate limit. */
const MS_A_SYMBOL = 200;

export const quotes = refreshed(
  () => {
    const symbols = chart.value?.watchlist.join(" ") ?? "";
    return symbols && `${playing.value ? "playing" : replayTime.value} ${symbols}`;
  },
  async () => (await read<Watchlist>("get_watchlist")).rows,
  () =>
    Math.max(
      playing.peek() ? PLAYING_EVERY_MS : EVERY_MS,
      MS_A_SYMBOL * (chart.peek()?.watchlist.length ?? 0),
    ),
);

export const quoteRows = computed(() => new Map(quotes.rows.value.map((row) => [row.symbol, row])));
