/** The figures that belong to indicators and to the chart itself: bands, guides, the zero line, the watermark. */

import type { Indicator } from "../../wire";
import { nearestRow } from "../data/timeline";
import { across, box, type Figure, type Projection, type XY } from "./figure";
import { faded } from "./palette";
import type { Scene } from "./scene";
import { STUDIES } from "./studies";

const GUIDE_DASH = [4, 4];

export function priceBackdrop(scene: Scene, projection: Projection): Figure[] {
  const { chart, series, palette } = scene;
  const figures = chart.indicators.map((indicator) => band(scene, indicator, projection));
  if (scene.comparing) {
    const zero = across(projection, projection.y(series.base.price));
    figures.push({ strokes: [{ ...zero, color: palette.faint, width: 1, dash: GUIDE_DASH }] });
  }
  if (series.source === "demo") figures.push({ watermark: "Simulated prices" });
  return figures;
}

export function guides({ palette, colors }: Scene, indicator: Indicator, projection: Projection): Figure {
  const ys = (STUDIES[indicator.indicator].guides ?? []).map(projection.y);
  const [low, high] = ys;
  const shade = faded(colors.get(indicator.id) as string, 0.07);
  return {
    strokes: ys.map((y) => ({
      ...across(projection, y),
      color: faded(palette.faint, 0.7),
      width: 1,
      dash: GUIDE_DASH,
    })),
    zones: low !== undefined && high !== undefined ? [box(0, projection.width, low, high, shade)] : [],
  };
}

function band({ series, colors }: Scene, { id }: Indicator, projection: Projection): Figure {
  const { upper, lower } = series.lines[id] ?? {};
  if (!upper || !lower) return {};
  const first = nearestRow(series.time, projection.position(0) - 1);
  const last = nearestRow(series.time, projection.position(projection.width) + 1);
  const step = Math.ceil(1 / projection.spacing);
  const [top, bottom]: [XY[], XY[]] = [[], []];
  for (let row = last; row >= first; row -= step) {
    const [high, low] = [upper[row] ?? null, lower[row] ?? null];
    if (high === null || low === null) continue;
    const x = projection.x(series.time[row] as number);
    top.push({ x, y: projection.y(high) });
    bottom.push({ x, y: projection.y(low) });
  }
  return { zones: [{ corners: top.concat(bottom.reverse()), color: faded(colors.get(id) as string, 0.08) }] };
}
