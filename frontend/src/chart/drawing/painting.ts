/** What every painter is given, and the pieces that they share. */

import type { Point } from "../../wire";
import { along, type Caption, clipped, type Dot, type Projection, type XY } from "../canvas/figure";
import type { Scene } from "../canvas/scene";
import { candleTime } from "../data/intervals";
import { fullText } from "../data/prices";

export const CAPTION_LIFT = 10;

export interface PaintContext {
  scene: Scene;
  projection: Projection;
  /** The legend's bottom right corner, which captions keep clear of. */
  legend: XY;
  /** Selected, under the mouse or being drawn: it shows its handles. */
  active: boolean;
  /** Its touches are marked. */
  explained: boolean;
}

export type Segment = [from: XY, to: XY];

/** Not for a sloping line, whose points are `anchored`: it must run exactly where the server reads it. */
export function onCandles(points: readonly Point[], scene: Scene): Point[] {
  return points.map((point) => ({ ...point, time: candleTime(scene, point.time) }));
}

export function pixels(points: readonly Point[], projection: Projection): XY[] {
  return points.map((point) => ({ x: projection.x(point.time), y: projection.y(point.price) }));
}

/** From a segment's later end on to the pane's right edge. */
export function extension(segment: Segment, projection: Projection): Segment {
  const [start, end] = segment.toSorted((a, b) => a.x - b.x) as Segment;
  const reaches = end.x > start.x && end.x < projection.width;
  return [end, reaches ? along(start, end, (projection.width - start.x) / (end.x - start.x)) : end];
}

/** Over the middle of as much of a line as can be seen. */
export function captionAlong(
  line: Segment,
  text: string | null,
  color: string,
  projection: Projection,
): Caption[] {
  const [start, end] = line;
  const seen = text && (clipped(...line, projection) ?? clipped(...extension(line, projection), projection));
  if (!text || !seen) return [];
  const { x, y } = along(...seen, 0.5);
  // Above a falling line the room is to the right, and above a rising one to the left.
  const align = (end.y - start.y) * (end.x - start.x) > 0 ? "left" : "right";
  return [{ text, x, y: y - CAPTION_LIFT, color, align }];
}

export function handles(places: XY[], color: string): Dot[] {
  return places.map((place, grip) => ({ ...place, color, grip }));
}

export function pointTags(points: readonly Point[], color: string, { scene, projection }: PaintContext) {
  const { decimals } = scene.series.quote;
  return points.map((point) => ({
    y: projection.y(point.price),
    color,
    text: fullText(point.price, decimals),
  }));
}
