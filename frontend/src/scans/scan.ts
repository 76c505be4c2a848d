/** The scan whose table is open in this tab, and stepping through it. */

import { batch, computed, effect, untracked } from "@preact/signals";
import { phone, phonePanel } from "../panels";
import { remembered } from "../remembered";
import { sessionId } from "../session/id";
import { chart, newestReply, shownSeries } from "../session/state";
import { changeInBackground, press } from "../session/tools";
import type { Screen } from "../wire";
import { type Order, orderOf, sorted } from "./table";

export interface ScanRequest {
  condition?: string;
  sort?: string;
  ascending?: boolean;
  list?: string;
  interval?: string;
}

export const screen = remembered<Screen | null>(`scan.${sessionId}`, null, sessionStorage);
export const order = remembered<Order | null>(`scan-order.${sessionId}`, null, sessionStorage);
export const matches = computed(() => (screen.value ? sorted(screen.value, order.value) : []));

export async function runScan(request: ScanRequest): Promise<void> {
  show((await changeInBackground("screen_watchlist", { ...request })).result as Screen);
}

export function openScansOfReplies(): void {
  effect(() => {
    const call = newestReply.value?.tool_calls.findLast(({ name, ok }) => ok && name === "screen_watchlist");
    if (call) untracked(() => show(call.result as Screen));
  });
}

export function reopenScan(earlier: Screen): void {
  const [marked, open] = [chart.value?.highlight?.title, screen.value?.formula];
  if (open && marked === open && open !== earlier.formula) press("clear_chart", { what: "marks" });
  show(earlier);
  sendTableOrder();
}

export function forgetScan(): void {
  screen.value = null;
  if (phonePanel.value === "scan") phonePanel.value = null;
}

export function closeScan(): void {
  forgetScan();
  press("order_matches", { symbols: [] });
}

/** Numbers start with the largest, and symbols with A. */
export function sortBy(key: string): void {
  order.value = { key, ascending: order.value?.key === key ? !order.value.ascending : key === "symbol" };
  sendTableOrder();
}

export function showMatch(symbol: string): void {
  readyToShow();
  press("show_match", { symbol });
}

/** Through the table if it has rows, and otherwise the list in use. */
export function step(direction: "next" | "previous"): void {
  if (matches.value.length > 0) readyToShow();
  press("step_watchlist", { direction });
}

/**
 * Makes "next" follow the table. The server keeps one set of matches for the session, and drops it with the
 * marks, a brief or another scan, so the table hands its own over again before each use.
 */
export function sendTableOrder(): void {
  if (!screen.value) return;
  const { list, formula, interval } = screen.value;
  press("order_matches", {
    symbols: matches.value.map(({ symbol }) => symbol),
    among: list,
    formula,
    interval,
  });
}

/** A match is about its last bar, which dates that were chosen earlier would leave out of sight. */
function readyToShow(): void {
  sendTableOrder();
  const { shown, time = [] } = shownSeries.value ?? {};
  if (shown && shown.end < (time.at(-1) ?? 0)) press("zoom_chart", { direction: "reset" });
}

function show(result: Screen): void {
  batch(() => {
    screen.value = result;
    order.value = orderOf(result);
    if (phone.value) phonePanel.value = "scan";
  });
}
