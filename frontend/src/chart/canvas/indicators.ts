/** An indicator or formula on the chart: the server's plot, with its values, colours and number format. */

import { compact, price } from "../../format";
import type { Indicator, Plot, PlotLine, Series } from "../../wire";
import { decimalsFor } from "../data/prices";
import { colorNamed, type Palette } from "./palette";

/** The id of the top pane. Every other pane has its indicator's. */
export const PRICE_PANE = "price";
/** So many of the latest values decide how many decimals a line needs. */
const RECENT_BARS = 200;

export interface PlottedLine extends PlotLine {
  values: readonly (number | null)[];
  color: string;
}

export interface PlottedIndicator {
  /** As the chart's state has it. */
  spec: Indicator;
  plot: Plot;
  pane: string;
  color: string;
  /** Those that are drawn, the main one first. */
  lines: PlottedLine[];
  decimals: number;
  text(value: number): string;
}

export function plotIndicator(spec: Indicator, plot: Plot, series: Series, color: string, palette: Palette) {
  const lines = plot.lines
    .map((line, order) => ({
      ...line,
      values: series.lines[spec.id]?.[line.name] ?? [],
      color: line.color && !(order === 0 && spec.color) ? colorNamed(line.color, palette) : color,
    }))
    .filter(({ style }) => style !== "hidden");
  const pane = plot.pane === "price" ? PRICE_PANE : spec.id;
  const format = formatOf(plot.unit, lines[0]?.values ?? [], series.quote.decimals);
  return { spec, plot, pane, color, lines, ...format } satisfies PlottedIndicator;
}

/** A line's colour at one bar. Some say by it which side of zero, or of the price, they are on. */
export function colorAt(
  indicator: PlottedIndicator,
  line: PlottedLine,
  row: number,
  series: Series,
  palette: Palette,
): string {
  const value = line.values[row] ?? null;
  const colorChosen = indicator.spec.color && line === indicator.lines[0];
  if (value === null || colorChosen) return line.color;
  if (line.style === "histogram") return value < 0 ? palette.down : palette.up;
  if (line.style === "trailing") return isAbovePrice(line, row, series) ? palette.down : palette.up;
  return line.color;
}

/** Judged where the value was set. One from longer bars has not flipped just because a short bar passed it. */
export function isAbovePrice({ values }: PlottedLine, row: number, { close }: Series): boolean {
  let set = row;
  while (set > 0 && values[set - 1] === values[row]) set -= 1;
  return (values[row] as number) > (close[set] as number);
}

function formatOf(unit: Plot["unit"], values: PlottedLine["values"], priceDecimals: number) {
  const size = Math.max(0, ...values.slice(-RECENT_BARS).map((value) => Math.abs(value ?? 0)));
  if (unit === "volume" || (unit === "plain" && size >= 1e6)) return { decimals: 0, text: compact };
  // A difference of prices can be less than a tick, and a ratio far less than one.
  const decimals =
    unit === "price" ? priceDecimals : decimalsFor(size, unit === "distance" ? priceDecimals : 2);
  return { decimals, text: (value: number) => `${price(value, decimals)}${unit === "percent" ? "%" : ""}` };
}
