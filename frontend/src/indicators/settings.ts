/** An indicator's settings, wherever the wire keeps them. */

import { COMMON_SETTINGS, type Indicator } from "../wire";

export type Settings = Record<string, number | string>;

export function settingsOf(line: Indicator): Settings {
  const common = COMMON_SETTINGS.flatMap((name) => (line[name] == null ? [] : [[name, line[name]]]));
  return { ...Object.fromEntries(common), ...line.settings };
}

/** Whether the two give the same values. */
export function sameLine(one: Indicator, other: Indicator): boolean {
  const key = (line: Indicator) =>
    JSON.stringify([line.indicator, line.formula, line.interval, Object.entries(settingsOf(line)).sort()]);
  return key(one) === key(other);
}
