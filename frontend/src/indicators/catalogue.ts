/** What each indicator and each of its settings is called. Their usual values come from the server. */

import { type Indicator, USUAL_SETTINGS } from "../wire";

export type IndicatorName = Indicator["indicator"];

export const CATALOGUE: Record<IndicatorName, { short: string; long: string }> = {
  SMA: { short: "SMA", long: "Simple moving average" },
  EMA: { short: "EMA", long: "Exponential moving average" },
  BOLLINGER: { short: "Bollinger", long: "Bollinger bands" },
  VWAP: { short: "VWAP", long: "Volume-weighted average price" },
  RSI: { short: "RSI", long: "Relative strength index" },
  MACD: { short: "MACD", long: "Moving average convergence divergence" },
  STOCHASTIC: { short: "Stochastic", long: "Stochastic oscillator" },
  ADX: { short: "ADX", long: "Average directional index" },
  ATR: { short: "ATR", long: "Average true range" },
  OBV: { short: "OBV", long: "On-balance volume" },
};

export const SETTINGS = {
  period: "Length",
  fast: "Fast length",
  slow: "Slow length",
  smooth: "Smoothing",
  signal: "Signal length",
  width: "Deviations",
} as const;

export type Setting = keyof typeof SETTINGS;

export function settingsOf(name: IndicatorName): Setting[] {
  return Object.keys(USUAL_SETTINGS[name]) as Setting[];
}

/** One that is not on the chart yet, and so has no id. */
export function usual(name: IndicatorName): Indicator {
  return { id: "", indicator: name, period: null, ...USUAL_SETTINGS[name] };
}
