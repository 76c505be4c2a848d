/** One chart state with the series that serves it: everything that a picture of the chart is made from. */

import { compact, price } from "../../format";
import type { Indicator, Series, ShownChart } from "../../wire";
import { Clock } from "../data/clock";
import { type Candles, heikinAshi } from "../data/heikinAshi";
import { decimalsFor } from "../data/prices";
import { lineColors, type Palette } from "./palette";
import { isOverlay, STUDIES } from "./studies";

/** The id of the top pane. Every other pane has its indicator's. */
export const PRICE_PANE = "price";
/** With comparisons, each line is plotted as an index that is this at `Series.base`. */
export const PAR = 100;

export interface Scene {
  chart: ShownChart;
  series: Series;
  palette: Palette;
  clock: Clock;
  /** The bars as they are drawn, which for Heikin-Ashi is not as they traded. */
  candles: Candles;
  colors: Map<string, string>;
  comparing: boolean;
  /**
   * What a price is multiplied by to be plotted. The library's own percent axis counts from the first bar
   * in view, so it would change with every pan and disagree with replies; nor can it be logarithmic.
   */
  factor: number;
}

export function sceneOf(chart: ShownChart, series: Series, palette: Palette, previous: Scene | null): Scene {
  const comparing = series.compare.length > 0;
  const sameClock = previous?.clock.zone === series.timezone && previous.clock.interval === series.interval;
  return {
    chart,
    series,
    palette,
    clock: sameClock ? previous.clock : new Clock(series.timezone, series.interval),
    candles: chart.style === "heikin_ashi" ? heikinAshi(series) : series,
    colors: lineColors(chart, palette),
    comparing,
    factor: comparing ? PAR / series.base.price : 1,
  };
}

export interface StudyLine {
  name: string;
  values: readonly (number | null)[];
  color: string;
}

export function studyLines({ series, palette, colors }: Scene, { id, indicator }: Indicator): StudyLine[] {
  return Object.entries(series.lines[id] ?? {}).map(([name, values]) => {
    const other = STUDIES[indicator].others?.[name];
    return { name, values, color: other ? palette[other] : (colors.get(id) as string) };
  });
}

export function studyFormat(
  scene: Scene,
  indicator: Indicator,
): { decimals: number; text(value: number): string } {
  const { unit } = STUDIES[indicator.indicator];
  if (unit === "volume") return { decimals: 0, text: compact };
  let decimals = unit === "points" ? 2 : scene.series.quote.decimals;
  if (unit === "price" && !isOverlay(indicator)) {
    // MACD and ATR are differences of prices, and on short bars can be less than a tick.
    const recent = studyLines(scene, indicator)[0]?.values.slice(-200) ?? [];
    decimals = decimalsFor(Math.max(0, ...recent.map((value) => Math.abs(value ?? 0))), decimals);
  }
  return { decimals, text: (value) => price(value, decimals) };
}
