/** The watchlist's prices. */

import { chart } from "../session/state";
import { read } from "../session/tools";
import type { Watchlist } from "../wire";
import { refreshed } from "./refresh";

export const quotes = refreshed(
  () => chart.value?.watchlist.join(" ") ?? "",
  async () => (await read<Watchlist>("get_watchlist")).rows,
  10_000,
);
