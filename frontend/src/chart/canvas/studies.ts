/** How each indicator is drawn and named. */

import { type Indicator, OVERLAYS, USUAL_SETTINGS } from "../../wire";
import type { Token } from "./palette";

interface Study {
  /** What its values are measured in. */
  unit: "price" | "points" | "volume";
  color?: Token;
  /** Lines that do not take the indicator's own colour. */
  others?: Record<string, Token>;
  /** Dashed levels. The room between two is shaded. */
  guides?: number[];
}

export const STUDIES: Record<Indicator["indicator"], Study> = {
  SMA: { unit: "price" },
  EMA: { unit: "price" },
  VWAP: { unit: "price" },
  BOLLINGER: { unit: "price", color: "blue" },
  RSI: { unit: "points", color: "purple", guides: [30, 70] },
  STOCHASTIC: { unit: "points", others: { d: "orange" }, guides: [20, 80] },
  ADX: { unit: "points", color: "yellow", others: { plus_di: "up", minus_di: "down" }, guides: [25] },
  MACD: { unit: "price", others: { signal: "orange" }, guides: [0] },
  ATR: { unit: "price", color: "pink" },
  OBV: { unit: "volume", color: "teal" },
};

export function isOverlay({ indicator }: Indicator): boolean {
  return OVERLAYS.includes(indicator);
}

/** As the server's replies name it: RSI 14, MACD 12 26 9, SMA 200 (1d). */
export function titleOf(indicator: Indicator): string {
  const kind = indicator.indicator;
  const name = kind.length > 4 ? kind[0] + kind.slice(1).toLowerCase() : kind;
  const settings = Object.keys(USUAL_SETTINGS[kind]).map((setting) => indicator[setting as keyof Indicator]);
  return [name, ...settings, ...(indicator.interval ? [`(${indicator.interval})`] : [])].join(" ");
}
