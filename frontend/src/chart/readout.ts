/** The legend's words and numbers for one bar, shared by the page and the exported picture. */

import { compact, day, percent, signed, tone } from "../format";
import { PRICE_PANE, type Scene, studyFormat, studyLines } from "./canvas/scene";
import { isOverlay, titleOf } from "./canvas/studies";
import { decimalsFor, roundedText } from "./data/prices";
import type { Call } from "./drawing/kinds";

export interface Reading {
  /** Shown before the value, as the O of O 187.20. */
  name?: string;
  /** Says which line it is, where only its colour would. */
  hint?: string;
  text: string;
  color: string;
}

export interface Row {
  key: string;
  pane: string;
  title: string;
  readings: Reading[];
  /** The id of an indicator, which has settings. */
  indicator?: string;
  remove?: Call;
}

const NO_VALUE = "–";

export function readout(scene: Scene, bar: number): Row[] {
  return [barRow(scene, bar), ...comparisonRows(scene, bar), ...indicatorRows(scene, bar)];
}

/** What the price axis and the time axis are measured in. */
export function axisUnits({ series, clock, comparing }: Scene): string[] {
  const since = clock.intraday ? clock.full(series.base.time) : day(series.base.time);
  const unit = comparing ? `% since ${since}` : series.quote.currency;
  return [unit, clock.intraday && clock.name].filter((fact) => typeof fact === "string");
}

function barRow({ chart, series, candles, palette }: Scene, bar: number): Row {
  const close = candles.close[bar] as number;
  const previous = candles.close[bar - 1];
  const { decimals } = series.quote;
  const closeOnly = chart.style === "line" || chart.style === "area";
  const barColor = close >= (candles.open[bar] as number) ? palette.up : palette.down;
  const columns = closeOnly
    ? { C: candles.close }
    : { O: candles.open, H: candles.high, L: candles.low, C: candles.close };
  const readings: Reading[] = Object.entries(columns).map(([name, column]) => ({
    name,
    text: roundedText(column[bar] as number, decimals),
    color: closeOnly ? palette.accent : barColor,
  }));
  if (previous) {
    const text = `${signed(close - previous, decimalsFor(close, decimals))} (${percent((close / previous - 1) * 100)})`;
    readings.push({ hint: "Change from the bar before", text, color: palette[tone(close - previous)] });
  }
  const volume = series.volume[bar];
  if (volume) readings.push({ name: "Vol", text: compact(volume), color: palette.text });
  const title = [
    series.symbol,
    series.interval,
    ...(chart.style === "heikin_ashi" ? ["Heikin-Ashi"] : []),
  ].join(" · ");
  return { key: "bar", pane: PRICE_PANE, title, readings };
}

function comparisonRows({ series, colors, palette, comparing }: Scene, bar: number): Row[] {
  if (!comparing) return [];
  const since = (close: number | null | undefined, base: number | null) =>
    close && base ? percent((close / base - 1) * 100) : NO_VALUE;
  const own = { text: since(series.close[bar], series.base.price), color: palette.text };
  const others = series.compare.map(({ symbol, close, base, problem }): Row => {
    const reading = problem
      ? { text: problem, color: palette.warn }
      : { text: since(close[bar], base), color: colors.get(symbol) as string };
    const remove: Call = ["compare_symbol", { symbol, on: false }];
    return { key: `compare ${symbol}`, pane: PRICE_PANE, title: symbol, readings: [reading], remove };
  });
  return [{ key: "own", pane: PRICE_PANE, title: series.symbol, readings: [own] }, ...others];
}

function indicatorRows(scene: Scene, bar: number): Row[] {
  const { palette } = scene;
  return scene.chart.indicators.map((indicator) => {
    const { id } = indicator;
    const { text } = studyFormat(scene, indicator);
    const readings = studyLines(scene, indicator).map(({ name, values, color }) => {
      const value = values[bar] ?? null;
      return {
        hint: name.replace("_", " "),
        text: value === null ? NO_VALUE : text(value),
        color: name === "histogram" ? palette[tone(value)] : color,
      };
    });
    const remove: Call = ["remove_chart_indicator", { indicator: indicator.indicator, id }];
    return {
      key: id,
      pane: isOverlay(indicator) ? PRICE_PANE : id,
      title: titleOf(indicator),
      readings,
      indicator: id,
      remove,
    };
  });
}
