/** An alert fires once for each symbol that it watches, and again each time if it repeats. */

import type { AlertRow, Firing } from "../wire";

/** More at once than this are told in one notification. */
const MOST_NOTIFIED = 5;

export interface Fired extends Firing {
  symbol: string;
  /** The same in every tab, and different for each firing. */
  key: string;
}

/** Newest first. */
export function firingsOf(alerts: readonly AlertRow[]): Fired[] {
  return alerts
    .flatMap(({ id, firings }) =>
      Object.entries(firings).map(([symbol, firing]) => ({
        ...firing,
        symbol,
        key: `${id} ${symbol} ${firing.count} ${firing.time}`,
      })),
    )
    .sort((one, other) => other.time - one.time);
}

export function notificationsFor(fresh: readonly Fired[]): { title: string; body: string; tag: string }[] {
  if (fresh.length <= MOST_NOTIFIED)
    return fresh.map(({ symbol, text, key }) => ({ title: `${symbol} alert`, body: text, tag: key }));
  const body = [...new Set(fresh.map(({ symbol }) => symbol))].join(", ");
  return [{ title: `${fresh.length} alerts`, body, tag: (fresh[0] as Fired).key }];
}
