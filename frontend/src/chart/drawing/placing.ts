/** From pixels to times and prices: snapping, and where a drag puts a drawing. */

import type { Point } from "../../wire";
import type { Grip, Projection, XY } from "../canvas/figure";
import type { Scene } from "../canvas/scene";
import { anchored, candleTime } from "../data/intervals";
import { rounded } from "../data/prices";
import { nearestRow, timeAt } from "../data/timeline";
import { type Drawing, KINDS } from "./kinds";

/** Bars narrower than a pointer can aim at are searched this far to each side. */
const SNAP_SIDEWAYS = 4;

export interface Placing {
  scene: Pick<Scene, "series" | "candles" | "clock">;
  projection: Projection;
  /** How near, in pixels, a high or low must be to attract a point. 0 turns snapping off. */
  pull: number;
}

/** The point at a pixel: on the nearest bar, and at a high or low if one is close. */
export function pointAt({ scene, projection, pull }: Placing, { x, y }: XY): Point {
  const { series, candles } = scene;
  const position = projection.position(x);
  let found = { time: timeAt(series, Math.round(position)), price: projection.price(y) };
  const sideways = SNAP_SIDEWAYS / projection.spacing;
  const last = nearestRow(series.time, position + sideways);
  let least = pull;
  for (let row = nearestRow(series.time, position - sideways); row <= last; row++) {
    if (Math.abs(row - position) > Math.max(0.5, sideways)) continue;
    for (const price of [candles.high[row], candles.low[row]] as number[]) {
      const gap = Math.abs(projection.y(price) - y);
      if (gap >= least) continue;
      least = gap;
      found = { time: series.time[row] as number, price };
    }
  }
  return { time: found.time, price: rounded(found.price, series.quote.decimals) };
}

/** `drawing` after the pointer has carried one of its grips from `from` to `to`. */
export function dragged(placing: Placing, drawing: Drawing, grip: Grip, from: XY, to: XY): Drawing {
  const { projection, scene } = placing;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  // The pointer is seldom exactly on what it holds, and that must not make the line jump.
  const carried = (price: number) => projection.y(price) + dy;
  const lifted = (price: number) =>
    dy ? rounded(projection.price(carried(price)), scene.series.quote.decimals) : price;

  if ("price" in drawing) {
    return {
      ...drawing,
      price: pointAt(placing, { x: to.x, y: carried(drawing.price) }).price,
      evidence: null,
    };
  }
  if (drawing.type === "plan") {
    const points = mapped(drawing.points, ({ time, price }, index) => {
      if (grip === "whole") return { time, price: lifted(price) };
      return { time, price: grip === index ? pointAt(placing, { x: to.x, y: carried(price) }).price : price };
    });
    // Only the server sizes a plan, so the old size goes until it has answered.
    return { ...drawing, points, shares: null, risk_amount: null };
  }
  const bars = Math.round(dx / projection.spacing);
  const sloped = KINDS[drawing.type].sloped ? anchored(drawing.points, scene) : [];
  const points = mapped(drawing.points, (point, index) => {
    const x = projection.x(sloped[index]?.time ?? candleTime(scene, point.time));
    if ("full_width" in drawing && drawing.full_width)
      return grip === "whole" || grip === index ? { ...point, price: lifted(point.price) } : point;
    if (grip !== "whole")
      return grip === index ? pointAt(placing, { x: x + dx, y: carried(point.price) }) : point;
    const time = bars ? timeAt(scene.series, projection.position(x) + bars) : point.time;
    return { time, price: drawing.type === "vertical" ? point.price : lifted(point.price) };
  });
  return { ...drawing, points, ...(drawing.type === "trendline" && { evidence: null }) } as Drawing;
}

function mapped<Points extends Point[]>(
  points: Points,
  change: (point: Point, index: number) => Point,
): Points {
  return points.map(change) as Points;
}
