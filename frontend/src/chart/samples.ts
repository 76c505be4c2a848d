/** Small charts for the tests. */

import type { Plot, PlotLine, Series, ShownChart } from "../wire";
import type { Projection } from "./canvas/figure";
import type { Palette } from "./canvas/palette";
import { type Scene, sceneOf } from "./canvas/scene";
import { positionOf } from "./data/timeline";

export const DAY = 86_400;

export function at(iso: string): number {
  return Date.parse(iso) / 1000;
}

export function times(first: number, count: number, step = DAY): number[] {
  return Array.from({ length: count }, (_, n) => first + n * step);
}

/** Every bar opens at 100 and closes at 101, between 98 and 103. */
export function seriesAt(time: number[], changes: Partial<Series> = {}): Series {
  const column = (value: number) => time.map(() => value);
  const [start, end] = [time[0] ?? 0, time.at(-1) ?? 0];
  return {
    symbol: "AAPL",
    interval: "1d",
    source: "files",
    as_of: 0,
    stale: false,
    currency: null,
    timezone: "America/New_York",
    quote: {
      symbol: "AAPL",
      name: "Apple",
      price: 101,
      previous_close: 100,
      change_percent: 1,
      currency: "USD",
      decimals: 2,
      as_of: end,
      source: "files",
      status: "file",
      opens_at: null,
      delayed: false,
      dated: null,
      one_exchange: false,
    },
    warnings: [],
    time,
    open: column(100),
    high: column(103),
    low: column(98),
    close: column(101),
    volume: column(1_000),
    timeframe: "1Y",
    shown: { start, end },
    extended: [],
    older: false,
    newer: false,
    ahead: [],
    bar_s: DAY,
    lines: {},
    plots: {},
    base: { time: start, price: 100 },
    compare: [],
    jumps: [],
    ...changes,
  };
}

export function chartWith(changes: Partial<ShownChart> = {}): ShownChart {
  return {
    symbol: "AAPL",
    timeframe: "1Y",
    interval: "auto",
    style: "candles",
    scale: "linear",
    extended: false,
    span: null,
    indicators: [],
    compare: [],
    alerts: [],
    announcements: [],
    notes_version: 0,
    charts: [],
    active: 1,
    linked: false,
    setups: [],
    watchlist: [],
    list_in_use: "watchlist",
    lists: ["watchlist"],
    highlight: null,
    explained: null,
    replay: null,
    playback: null,
    simulated: false,
    drawings: [],
    ...changes,
  };
}

type SampleLine = Partial<PlotLine> & { values: (number | null)[] };

/** A series with one plot, `i1`, on as many daily bars as its lines have values. */
export function plotted(lines: Record<string, SampleLine>, changes: Partial<Plot> = {}): Series {
  const entries = Object.entries(lines);
  const usual = { style: "line", color: null, formula: null, offset: 0 } as const;
  const plot: Plot = {
    title: "Sample",
    pane: "price",
    unit: "price",
    color: null,
    lines: entries.map(([name, { values, ...line }]) => ({ name, label: name, ...usual, ...line })),
    guides: [],
    bands: [],
    profile: null,
    problem: null,
    ...changes,
  };
  return seriesAt(times(0, entries[0]?.[1].values.length ?? 0), {
    plots: { i1: plot },
    lines: { i1: Object.fromEntries(entries.map(([name, { values }]) => [name, values])) },
  });
}

/** In its palette each colour is its own name. */
export function sceneWith(series: Series, changes: Partial<ShownChart> = {}): Scene {
  const palette = new Proxy({}, { get: (_, token) => token }) as Palette;
  return sceneOf(chartWith(changes), series, palette, null);
}

/** Ten pixels a bar from the left edge, and ten a dollar down from 130. */
export function projectionOf(series: Series): Projection {
  return {
    width: 1_000,
    height: 600,
    spacing: 10,
    edgeBar: 100,
    x: (time) => positionOf(series, time) * 10,
    y: (price) => (130 - price) * 10,
    position: (x) => x / 10,
    price: (y) => 130 - y / 10,
  };
}
