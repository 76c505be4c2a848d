/**
 * How each style of line is drawn. The library's own lines would bridge holes, and cannot reach past the
 * last bar.
 */

import { nearestRow } from "../data/timeline";
import { across, box, type Figure, type Projection, type Tag, type XY } from "./figure";
import { colorAt, isAbovePrice, type PlottedIndicator, type PlottedLine, PRICE_PANE } from "./indicators";
import type { BarMarks } from "./marks";
import { faded } from "./palette";
import { barsPerPixel, rowsBetween, rowsInView, runsOf, xOf } from "./rows";
import type { Scene } from "./scene";

const CAPTION_LIFT = 9;
/** A shorter step has no room for its name. */
const NAMED_STEP_WIDTH = 24;

interface LineContext {
  scene: Scene;
  projection: Projection;
  marks: BarMarks;
}

/** The main line comes first, and so is painted on top. */
export function lineFigures(indicator: PlottedIndicator, context: LineContext): Figure[] {
  return indicator.lines.map((line) => ({
    ...figureOf(indicator, line, context),
    tags: lastValue(indicator, line, context),
  }));
}

/** The least and greatest values that the axis must make room for between two bars. */
export function extentOf(
  { lines, pane, plot }: PlottedIndicator,
  firstBar: number,
  lastBar: number,
): number[] {
  let [low, high] = [Infinity, -Infinity];
  for (const { values, offset, style } of lines) {
    // Levels can lie far from the price, and would flatten the bars.
    if (style === "marks" || (pane === PRICE_PANE && (style === "steps" || style === "level"))) continue;
    if (style === "histogram") [low, high] = [Math.min(low, 0), Math.max(high, 0)];
    const [first, last] = rowsBetween(values.length, offset, firstBar, lastBar);
    for (let row = first; row <= last; row++) {
      const value = values[row] ?? null;
      if (value === null || (pane === PRICE_PANE && value <= 0)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  return [...(low <= high ? [low, high] : []), ...(pane === PRICE_PANE ? [] : plot.guides)];
}

function figureOf(indicator: PlottedIndicator, line: PlottedLine, context: LineContext): Figure {
  const { scene, projection, marks } = context;
  const { values, color } = line;
  const hasValue = (row: number) => (values[row] === null ? null : true);
  switch (line.style) {
    case "line":
      return curve(indicator, line, context, 2, hasValue);
    case "thin":
      return curve(indicator, line, context, 1, hasValue);
    case "trailing":
      return curve(
        indicator,
        line,
        context,
        2,
        (row) => hasValue(row) && isAbovePrice(line, row, scene.series),
      );
    case "steps":
      return steps(line, projection);
    case "histogram":
      return histogram(indicator, line, context);
    case "level":
      return level(line, projection);
    case "dots": {
      const rows = rowsInView(values, line.offset, projection).filter(hasValue);
      const size = Math.max(2, Math.min(5, projection.spacing * 0.7));
      return { markers: [{ shape: "dot", size, color, places: rows.map(placer(line, projection)) }] };
    }
    case "marks": {
      const rows = rowsInView(values, 0, projection, 0).filter((row) => values[row]);
      return marks.at(rows, "below", color);
    }
    case "hidden":
      return {};
  }
}

export function placer({ values, offset }: PlottedLine, projection: Projection): (row: number) => XY {
  const origin = xOf(projection, offset);
  return (row) => ({ x: origin + row * projection.spacing, y: projection.y(values[row] as number) });
}

/** It breaks wherever `side` changes or is null. */
function curve(
  indicator: PlottedIndicator,
  line: PlottedLine,
  { scene, projection }: LineContext,
  width: number,
  side: (row: number) => unknown,
): Figure {
  const place = placer(line, projection);
  const paths = runsOf(rowsInView(line.values, line.offset, projection), side).map((rows) => {
    const first = rows[0] as number;
    const points = rows.length > 1 ? rows.map(place) : barWide(place(first), place(first), projection);
    return { points, width, color: colorAt(indicator, line, first, scene.series, scene.palette) };
  });
  return { paths };
}

function barWide(first: XY, last: XY, projection: Projection): [XY, XY] {
  const half = (projection.spacing * barsPerPixel(projection)) / 2;
  return [
    { x: first.x - half, y: first.y },
    { x: last.x + half, y: last.y },
  ];
}

function steps(line: PlottedLine, projection: Projection): Figure {
  const { values, color, label } = line;
  const place = placer(line, projection);
  const strokes = runsOf(rowsInView(values, line.offset, projection), (row) => values[row]).map((rows) => {
    const [from, to] = barWide(place(rows[0] as number), place(rows.at(-1) as number), projection);
    return { from, to, color, width: 1 };
  });
  const newest = strokes.at(-1);
  if (!newest) return {};
  const { x, y } = newest.to;
  const caption =
    projection.width - x > NAMED_STEP_WIDTH
      ? ({ x: x + 1, y, align: "left" } as const)
      : ({ x: Math.min(x, projection.width), y: y - CAPTION_LIFT, align: "right" } as const);
  return { strokes, captions: [{ ...caption, text: label, color }] };
}

/** A column is strong where it has grown, and pale where it has shrunk. */
function histogram(
  indicator: PlottedIndicator,
  line: PlottedLine,
  { scene, projection }: LineContext,
): Figure {
  const { values } = line;
  const [place, zero] = [placer(line, projection), projection.y(0)];
  const half = Math.max(1, Math.round(projection.spacing * 0.75)) / 2;
  const shades = new Map<string, [shrinking: string, growing: string]>();
  const fills = rowsInView(values, line.offset, projection, 0).flatMap((row) => {
    const value = values[row] ?? null;
    if (value === null) return [];
    const color = colorAt(indicator, line, row, scene.series, scene.palette);
    const shade = shades.get(color) ?? [faded(color, 0.35), faded(color, 0.75)];
    shades.set(color, shade);
    const { x, y } = place(row);
    return box(x - half, x + half, zero, y, shade[Math.abs(value) >= Math.abs(values[row - 1] ?? 0) ? 1 : 0]);
  });
  return { fills };
}

function level({ values, color, label }: PlottedLine, projection: Projection): Figure {
  const value = values.at(-1) ?? null;
  if (value === null) return {};
  const y = projection.y(value);
  return {
    strokes: [{ ...across(projection, y), color, width: 1, dash: [6, 3] }],
    captions: [{ text: label, x: projection.width, y: y - CAPTION_LIFT, color, align: "right" }],
  };
}

/** On the axis, the value at the last bar in view. Bands and steps have too many lines for that. */
function lastValue(
  indicator: PlottedIndicator,
  line: PlottedLine,
  { scene, projection }: LineContext,
): Tag[] {
  const { series, palette } = scene;
  const minor = line.style === "histogram" && line !== indicator.lines[0];
  if (minor || indicator.plot.bands.length > 0 || line.style === "steps" || line.style === "marks") return [];
  const lastInView = line.style === "level" ? Infinity : projection.edgeBar - line.offset;
  const row = nearestRow(series.time, lastInView);
  const value = line.values[row] ?? null;
  const y = value === null ? -1 : projection.y(value);
  if (value === null || y < 0 || y > projection.height) return [];
  return [
    { y, text: indicator.text(value), color: colorAt(indicator, line, row, series, palette), solid: true },
  ];
}
