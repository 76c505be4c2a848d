/** An indicator's settings, wherever the wire keeps them. */

import type { Indicator } from "../wire";

export type Settings = Record<string, number | string>;

export function settingsOf({ period, fast, slow, signal, smooth, width, settings }: Indicator): Settings {
  const own = Object.entries({ period, fast, slow, signal, smooth, width }).filter(
    ([, value]) => value != null,
  );
  return { ...(Object.fromEntries(own) as Settings), ...settings };
}

/** Whether the two give the same values. */
export function sameLine(one: Indicator, other: Indicator): boolean {
  const key = (line: Indicator) =>
    JSON.stringify([line.indicator, line.formula, line.interval, Object.entries(settingsOf(line)).sort()]);
  return key(one) === key(other);
}
