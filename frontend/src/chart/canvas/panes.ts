/** A scene as the chart library's panes and series. */

import {
  AreaSeries,
  BarSeries,
  CandlestickSeries,
  HistogramSeries,
  LineSeries,
  type PriceFormatCustom,
  type SeriesDataItemTypeMap,
  type SeriesDefinition,
  type SeriesPartialOptionsMap,
  type SeriesType,
} from "lightweight-charts";
import { percent, price, signed } from "../../format";
import { type PlottedIndicator, PRICE_PANE } from "./indicators";
import { faded } from "./palette";
import { PAR, type Scene } from "./scene";

export const VOLUME_SCALE = "volume";

export type SeriesRow = SeriesDataItemTypeMap<number>[SeriesType];

export interface SeriesPlan {
  /** Two plots with one key are of one kind, so the library's series can be kept. */
  key: string;
  definition: SeriesDefinition<SeriesType>;
  options: SeriesPartialOptionsMap[SeriesType];
  /** Null where it has no value. */
  row(index: number): SeriesRow | null;
}

export interface PanePlan {
  id: string;
  /** Back to front. */
  plots: SeriesPlan[];
  /** The key of the plot that places the pane's drawings and guides. */
  anchor: string;
}

const QUIET = { priceLineVisible: false, crosshairMarkerVisible: false };

export function panesOf(scene: Scene): PanePlan[] {
  const priceFormat = priceAxis(scene);
  const main = mainPlot(scene, priceFormat);
  const plots = [volumePlot(scene), main, ...comparisonPlots(scene, priceFormat)];
  const below = scene.indicators
    .filter(({ pane }) => pane !== PRICE_PANE)
    .map((indicator) => ({ id: indicator.pane, plots: [axisPlot(scene, indicator)], anchor: "axis" }));
  return [{ id: PRICE_PANE, plots, anchor: main.key }, ...below];
}

function axis(formatter: (value: number) => string, decimals: number): PriceFormatCustom {
  return { type: "custom", formatter, minMove: 10 ** -decimals, base: 10 ** decimals };
}

function priceAxis({ comparing, series }: Scene): PriceFormatCustom {
  const decimals = comparing ? 2 : series.quote.decimals;
  const tickmarksFormatter = (ticks: readonly number[]) => {
    const whole = ticks.every(Number.isInteger) && (comparing || ticks.some((tick) => tick >= 10_000));
    const places = whole ? 0 : decimals;
    // The margin under the bars can reach below zero, where there are no prices.
    return ticks.map((tick) =>
      tick < 0 ? "" : comparing ? `${signed(tick - PAR, places)}%` : price(tick, places),
    );
  };
  const text = (value: number) => (comparing ? percent(value - PAR) : price(value, decimals));
  return { ...axis(text, decimals), tickmarksFormatter };
}

function valueRows({ series }: Scene, values: readonly (number | null)[], factor: number): SeriesPlan["row"] {
  return (index) => {
    const value = values[index] ?? null;
    return value === null ? null : { time: series.time[index] as number, value: value * factor };
  };
}

function mainPlot(scene: Scene, priceFormat: PriceFormatCustom): SeriesPlan {
  const { chart, series, candles, factor } = scene;
  const { up, down, accent } = scene.palette;
  const key = `main ${chart.style}`;
  const common = { priceFormat, priceLineStyle: 1 };
  if (scene.closeOnly) {
    const row = valueRows(scene, series.close, factor);
    const fill = { lineColor: accent, topColor: faded(accent, 0.28), bottomColor: faded(accent, 0) };
    return chart.style === "line"
      ? { key, row, definition: LineSeries, options: { ...common, lineWidth: 2, color: accent } }
      : { key, row, definition: AreaSeries, options: { ...common, lineWidth: 2, ...fill } };
  }
  const row = (index: number) => ({
    time: series.time[index] as number,
    open: (candles.open[index] as number) * factor,
    high: (candles.high[index] as number) * factor,
    low: (candles.low[index] as number) * factor,
    close: (candles.close[index] as number) * factor,
  });
  const options = { ...common, upColor: up, downColor: down };
  const wicks = { borderVisible: false, wickUpColor: up, wickDownColor: down };
  return chart.style === "bars"
    ? { key, row, definition: BarSeries, options: { ...options, thinBars: false } }
    : { key, row, definition: CandlestickSeries, options: { ...options, ...wicks } };
}

function volumePlot({ series, palette }: Scene): SeriesPlan {
  const [up, down] = [faded(palette.up, 0.3), faded(palette.down, 0.3)];
  return {
    key: "volume",
    definition: HistogramSeries,
    options: { ...QUIET, priceScaleId: VOLUME_SCALE, lastValueVisible: false },
    row(index) {
      const value = series.volume[index];
      const rose = (series.close[index] as number) >= (series.open[index] as number);
      return value ? { time: series.time[index] as number, value, color: rose ? up : down } : null;
    },
  };
}

/** An indicator's lines are figures. The library gives a pane an axis only for a series, so it has one point. */
function axisPlot({ series }: Scene, { lines, text, decimals }: PlottedIndicator): SeriesPlan {
  const last = series.time.length - 1;
  const value = lines.flatMap(({ values }) => values.findLast((each) => each !== null) ?? [])[0];
  return {
    key: "axis",
    definition: LineSeries,
    options: { ...QUIET, priceFormat: axis(text, decimals), lineVisible: false, lastValueVisible: false },
    row: (index) =>
      index === last && value !== undefined ? { time: series.time[last] as number, value } : null,
  };
}

function comparisonPlots(scene: Scene, priceFormat: PriceFormatCustom): SeriesPlan[] {
  return scene.series.compare.map(({ symbol, close, base }) => ({
    key: `compare ${symbol}`,
    definition: LineSeries,
    options: { ...QUIET, priceFormat, lineWidth: 2, color: scene.colors.get(symbol) },
    row: base ? valueRows(scene, close, PAR / base) : () => null,
  }));
}
