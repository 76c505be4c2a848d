/** What lies behind the lines: bands and clouds, guides, volume by price, the zero line and the watermark. */

import type { PlotBand } from "../../wire";
import { across, along, box, type Figure, type Fill, type Projection, type XY } from "./figure";
import { type PlottedIndicator, PRICE_PANE } from "./indicators";
import { placer } from "./lines";
import { faded } from "./palette";
import { rowsBetween, rowsInView, runsOf, xOf } from "./rows";
import type { Scene } from "./scene";

const GUIDE_DASH = [4, 4];
/** The longest row of a profile, as a share of the pane's width. */
const PROFILE_SHARE = 0.24;

export function priceBackdrop({ series, palette, comparing }: Scene, projection: Projection): Figure[] {
  const figures: Figure[] = [];
  if (series.extended.length) figures.push({ fills: extendedHours(series.extended, palette, projection) });
  if (comparing) {
    const zero = across(projection, projection.y(series.base.price));
    figures.push({ strokes: [{ ...zero, color: palette.faint, width: 1, dash: GUIDE_DASH }] });
  }
  if (series.source === "demo") figures.push({ watermark: "Simulated prices" });
  return figures;
}

function extendedHours(
  outside: readonly boolean[],
  palette: Scene["palette"],
  projection: Projection,
): Fill[] {
  const { position, width, height } = projection;
  const [first, last] = rowsBetween(outside.length, 0, position(0), position(width));
  const rows = Array.from({ length: Math.max(0, last - first + 1) }, (_, n) => first + n);
  return runsOf(rows, (row) => outside[row] || null).map((run) => {
    const [left, right] = [(run[0] as number) - 0.5, (run.at(-1) as number) + 0.5];
    return box(xOf(projection, left), xOf(projection, right), 0, height, faded(palette.faint, 0.14));
  });
}

export function indicatorBackdrop(
  indicator: PlottedIndicator,
  scene: Scene,
  projection: Projection,
): Figure[] {
  const bands = indicator.plot.bands.flatMap((each) => band(indicator, each, scene, projection));
  const behind = { fills: [...bands, ...profile(indicator, projection)] };
  return indicator.pane === PRICE_PANE ? [behind] : [behind, guides(indicator, scene, projection)];
}

/** Dashed levels. The room between two is shaded. */
function guides({ plot, color }: PlottedIndicator, { palette }: Scene, projection: Projection): Figure {
  const ys = plot.guides.map(projection.y);
  const [low, high] = ys;
  const look = { color: faded(palette.faint, 0.7), width: 1, dash: GUIDE_DASH };
  return {
    strokes: ys.map((y) => ({ ...across(projection, y), ...look })),
    fills:
      low !== undefined && high !== undefined
        ? [box(0, projection.width, low, high, faded(color, 0.07))]
        : [],
  };
}

function band(
  indicator: PlottedIndicator,
  names: PlotBand,
  { palette }: Scene,
  projection: Projection,
): Fill[] {
  const [upper, lower] = [names.upper, names.lower].map((name) =>
    indicator.lines.find((line) => line.name === name),
  );
  if (!upper || !lower) return [];
  const [top, bottom] = [placer(upper, projection), placer(lower, projection)];
  const bothKnown = (row: number) => (upper.values[row] !== null && lower.values[row] !== null) || null;
  return runsOf(rowsInView(upper.values, upper.offset, projection), bothKnown).flatMap((rows) => {
    const edges = rows.map((row): Edge => [top(row), bottom(row)]);
    if (!names.cloud) return { corners: outline(edges), color: faded(indicator.color, 0.08) };
    return untwisted(edges).map(({ rising, edges: part }) => ({
      corners: outline(part),
      color: faded(rising ? palette.up : palette.down, 0.14),
    }));
  });
}

type Edge = [upper: XY, lower: XY];

function outline(edges: Edge[]): XY[] {
  return [...edges.map(([upper]) => upper), ...edges.map(([, lower]) => lower).reverse()];
}

/** A cloud in parts, which meet at the points where its two lines cross. */
function untwisted(edges: Edge[]): { rising: boolean; edges: Edge[] }[] {
  const height = ([upper, lower]: Edge) => lower.y - upper.y;
  const parts: { rising: boolean; edges: Edge[] }[] = [];
  for (const edge of edges) {
    const [part, rising] = [parts.at(-1), height(edge) >= 0];
    const previous = part?.edges.at(-1);
    if (!part || !previous) parts.push({ rising, edges: [edge] });
    else if (part.rising === rising) part.edges.push(edge);
    else {
      const cross = along(previous[0], edge[0], height(previous) / (height(previous) - height(edge)));
      part.edges.push([cross, cross]);
      parts.push({ rising, edges: [[cross, cross], edge] });
    }
  }
  return parts;
}

/** Rows grow from the price axis. Those between the plot's levels are stronger. */
function profile({ plot, lines, color }: PlottedIndicator, projection: Projection): Fill[] {
  const { edges = [], volumes = [] } = plot.profile ?? {};
  const levels = lines.flatMap(({ style, values }) => (style === "level" ? (values.at(-1) ?? []) : []));
  const [low, high, most] = [Math.min(...levels), Math.max(...levels), Math.max(...volumes)];
  return volumes.map((volume, row) => {
    const [from, to] = [edges[row] as number, edges[row + 1] as number];
    const [top, bottom] = [projection.y(to), projection.y(from)];
    const middle = (from + to) / 2;
    const left = projection.width * (1 - (PROFILE_SHARE * volume) / (most || 1));
    const shade = faded(color, middle >= low && middle <= high ? 0.3 : 0.13);
    return box(left, projection.width, top + (bottom - top > 3 ? 1 : 0), bottom, shade);
  });
}
