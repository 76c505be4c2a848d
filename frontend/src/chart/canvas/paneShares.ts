/** Each pane's share of the chart's height. Those that the user drags are kept in the browser, by session. */

import { remembered } from "../../remembered";
import { sessionId } from "../../session/id";
import { PRICE_PANE } from "./indicators";

/** Against 1 for each indicator's pane. */
const PRICE_PANE_SHARE = 3.6;

const shares = remembered<Record<string, number>>(`panes.${sessionId}`, {});

export function shareOf(pane: string): number {
  return shares.peek()[pane] ?? (pane === PRICE_PANE ? PRICE_PANE_SHARE : 1);
}

export function keepShare(pane: string, share: number): void {
  if (share !== shareOf(pane)) shares.value = { ...shares.peek(), [pane]: share };
}
