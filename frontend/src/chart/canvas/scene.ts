/** One chart state with the series that serves it: everything that a picture of the chart is made from. */

import type { Series, ShownChart } from "../../wire";
import { Clock } from "../data/clock";
import { type Candles, heikinAshi } from "../data/heikinAshi";
import { type PlottedIndicator, plotIndicator } from "./indicators";
import { lineColors, type Palette } from "./palette";

/** With comparisons, each line is plotted as an index that is this at `Series.base`. */
export const PAR = 100;

export interface Scene {
  chart: ShownChart;
  series: Series;
  palette: Palette;
  clock: Clock;
  /** The bars as they are drawn, which for Heikin-Ashi is not as they traded. */
  candles: Candles;
  /** The style shows nothing but the closes. */
  closeOnly: boolean;
  /** By compared symbol, and by indicator id. */
  colors: Map<string, string>;
  indicators: PlottedIndicator[];
  /** How many bars past the last one a line reaches. */
  ahead: number;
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
  const colors = lineColors(chart, series, palette);
  const indicators = chart.indicators.flatMap((spec) => {
    const plot = series.plots[spec.id];
    return plot ? plotIndicator(spec, plot, series, colors.get(spec.id) as string, palette) : [];
  });
  return {
    chart,
    series,
    palette,
    clock: sameClock ? previous.clock : new Clock(series.timezone, series.interval),
    candles: chart.style === "heikin_ashi" ? heikinAshi(series) : series,
    closeOnly: chart.style === "line" || chart.style === "area",
    colors,
    indicators,
    ahead: Math.max(0, ...indicators.flatMap(({ lines }) => lines.map(({ offset }) => offset))),
    comparing,
    factor: comparing ? PAR / series.base.price : 1,
  };
}
