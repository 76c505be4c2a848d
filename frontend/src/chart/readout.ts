/** The legend's words and numbers for one bar, shared by the page and the exported picture. */

import { compact, day, dotted, NO_VALUE, percent, signed, tone } from "../format";
import { colorAt, type PlottedIndicator, PRICE_PANE } from "./canvas/indicators";
import type { Scene } from "./canvas/scene";
import { decimalsFor, roundedText } from "./data/prices";
import type { ToolRequest } from "./drawing/kinds";

export interface Reading {
  /** Shown before the value, as the O of O 187.20. */
  name?: string;
  /** Says which line it is, where only its colour would. */
  hint?: string;
  text: string;
  color: string;
}

export interface ReadoutRow {
  key: string;
  pane: string;
  title: string;
  readings: Reading[];
  /** The id of an indicator, which has settings. */
  indicator?: string;
  remove?: ToolRequest;
}

/** A line's label is shown if it is as short as R1 or +DI. Longer ones are told by their colour. */
const SHORT_LABEL = 3;

export function readout(scene: Scene, bar: number): ReadoutRow[] {
  return [
    barRow(scene, bar),
    ...comparisonRows(scene, bar),
    ...scene.indicators.map((indicator) => indicatorRow(indicator, scene, bar)),
  ];
}

/** What the price axis and the time axis are measured in. */
export function axisUnits({ series, clock, comparing }: Scene): string {
  const since = (time: number) => `% since ${clock.intraday ? clock.full(time) : day(time)}`;
  return dotted(comparing ? since(series.base.time) : series.quote.currency, clock.intraday && clock.name);
}

function barRow({ chart, series, candles, closeOnly, palette }: Scene, bar: number): ReadoutRow {
  const close = candles.close[bar] as number;
  const previous = candles.close[bar - 1];
  const { decimals } = series.quote;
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
    const share = previous > 0 ? ` (${percent((close / previous - 1) * 100)})` : "";
    const text = `${signed(close - previous, decimalsFor(close, decimals))}${share}`;
    readings.push({ hint: "Change from the bar before", text, color: palette[tone(close - previous)] });
  }
  const volume = series.volume[bar];
  if (volume) readings.push({ name: "Vol", text: compact(volume), color: palette.text });
  const title = dotted(series.symbol, series.interval, chart.style === "heikin_ashi" && "Heikin-Ashi");
  return { key: "bar", pane: PRICE_PANE, title, readings };
}

function comparisonRows({ series, colors, palette, comparing }: Scene, bar: number): ReadoutRow[] {
  if (!comparing) return [];
  const since = (close: number | null | undefined, base: number | null) =>
    close && base ? percent((close / base - 1) * 100) : NO_VALUE;
  const own = { text: since(series.close[bar], series.base.price), color: palette.text };
  const others = series.compare.map(({ symbol, close, base, problem }): ReadoutRow => {
    const reading = problem
      ? { text: problem, color: palette.warn }
      : { text: since(close[bar], base), color: colors.get(symbol) as string };
    const remove: ToolRequest = ["compare_symbol", { symbol, on: false }];
    return { key: `compare ${symbol}`, pane: PRICE_PANE, title: symbol, readings: [reading], remove };
  });
  return [{ key: "own", pane: PRICE_PANE, title: series.symbol, readings: [own] }, ...others];
}

function indicatorRow(indicator: PlottedIndicator, { series, palette }: Scene, bar: number): ReadoutRow {
  const { id } = indicator.spec;
  const { title, problem } = indicator.plot;
  const readings = indicator.lines
    .filter(({ offset }) => offset === 0)
    .map((line): Reading => {
      const row = line.style === "level" ? series.time.length - 1 : bar;
      const value = line.values[row] ?? null;
      const said = line.style === "marks" ? (held: number) => (held ? "Yes" : "No") : indicator.text;
      return {
        name: line.label.length <= SHORT_LABEL && line.label !== line.name ? line.label : undefined,
        hint: line.label,
        text: value === null ? NO_VALUE : said(value),
        color: colorAt(indicator, line, row, series, palette),
      };
    });
  const reason = problem?.startsWith(title) ? problem.slice(title.length).trim() : problem;
  return {
    key: id,
    pane: indicator.pane,
    title,
    readings: reason ? [{ text: reason, color: palette.warn }] : readings,
    indicator: id,
    remove: ["remove_chart_indicator", { id }],
  };
}
