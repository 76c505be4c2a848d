/** The painters of zones, rays, channels, vertical lines, texts and rulers. */

import { counted, dotted, percent, signed } from "../../format";
import type { Channel, Ray, Ruler, TextMark, Vertical, Zone } from "../../wire";
import { CAPTION_MOST_CHARACTERS } from "../canvas/brush";
import { box, type Caption, type Figure, type Projection, type Stroke, type XY } from "../canvas/figure";
import { faded } from "../canvas/palette";
import type { Scene } from "../canvas/scene";
import { anchored, anchorPosition } from "../data/intervals";
import {
  CAPTION_LIFT,
  captionAlong,
  extension,
  handles,
  onCandles,
  type PaintContext,
  pixels,
  pointTags,
  type Segment,
} from "./painting";

/** A text is grabbed along its words, whose width only the canvas knows exactly. */
const LETTER_WIDTH = 6;
const TEXT_INDENT = 8;

/** The upper and the lower edge, each from left to right. */
export function edgesOf(drawing: Zone | Channel, scene: Scene, projection: Projection): [Segment, Segment] {
  if (drawing.type === "zone") {
    const [one, other] = pixels(onCandles(drawing.points, scene), projection) as Segment;
    const [left, right] = drawing.full_width
      ? [0, projection.width]
      : [Math.min(one.x, other.x), Math.max(one.x, other.x)];
    const edge = (y: number): Segment => [
      { x: left, y },
      { x: right, y },
    ];
    return [edge(Math.min(one.y, other.y)), edge(Math.max(one.y, other.y))];
  }
  const [first, second, through] = pixels(anchored(drawing.points, scene), projection) as [XY, XY, XY];
  const base = [first, second].toSorted((a, b) => a.x - b.x) as Segment;
  const slope = (second.y - first.y) / (second.x - first.x || 1);
  const gap = through.y - (first.y + slope * (through.x - first.x));
  const parallel = base.map(({ x, y }) => ({ x, y: y + gap })) as Segment;
  return gap < 0 ? [parallel, base] : [base, parallel];
}

export function zone(drawing: Zone, context: PaintContext): Figure {
  const { scene, projection, legend, active } = context;
  const color = scene.palette.purple;
  const [[topLeft, topRight], [bottomLeft, bottomRight]] = edgesOf(drawing, scene, projection);
  const corners = pixels(onCandles(drawing.points, scene), projection);
  const sides: Segment[] = [
    [topLeft, topRight],
    [bottomLeft, bottomRight],
  ];
  if (!drawing.full_width) sides.push([topLeft, bottomLeft], [topRight, bottomRight]);
  const y = topLeft.y - CAPTION_LIFT;
  const x = Math.max(topLeft.x, y - CAPTION_LIFT < legend.y ? legend.x : 4);
  const grips = drawing.full_width ? corners.map(({ y }) => ({ x: projection.width / 2, y })) : corners;
  return {
    strokes: sides.map((side) => stroke(side, color, active ? 2 : 1)),
    fills: [box(topLeft.x, topRight.x, topLeft.y, bottomLeft.y, faded(color, 0.14))],
    captions: drawing.label && topRight.x > 0 ? [{ text: drawing.label, x, y, color, align: "left" }] : [],
    dots: active ? handles(grips, color) : [],
    tags: active || drawing.full_width ? pointTags(drawing.points, color, context) : [],
  };
}

export function ray(drawing: Ray, context: PaintContext): Figure {
  const { scene, projection, active } = context;
  const color = scene.palette.teal;
  const ends = pixels(anchored(drawing.points, scene), projection) as Segment;
  const [start, end] = drawing.points;
  const isLevel = start.price === end.price;
  return {
    strokes: [ends, extension(ends, projection)].map((part) => stroke(part, color, active ? 2.5 : 1.75)),
    captions: captionAlong(ends, drawing.label, color, projection),
    dots: active ? handles(ends, color) : [],
    tags: active || isLevel ? pointTags(drawing.points, color, context) : [],
  };
}

export function channel(drawing: Channel, context: PaintContext): Figure {
  const { scene, projection, active } = context;
  const color = scene.palette.blue;
  const [upper, lower] = edgesOf(drawing, scene, projection);
  return {
    strokes: [upper, lower].flatMap((edge) => [
      stroke(edge, color, active ? 2.5 : 1.75),
      stroke(extension(edge, projection), faded(color, active ? 0.9 : 0.6), 1),
    ]),
    fills: [{ corners: [...upper, ...lower.toReversed()], color: faded(color, 0.09) }],
    captions: captionAlong(upper, drawing.label, color, projection),
    dots: active ? handles(pixels(anchored(drawing.points, scene), projection), color) : [],
    tags: active ? pointTags(drawing.points, color, context) : [],
  };
}

export function vertical(drawing: Vertical, { scene, projection, active }: PaintContext): Figure {
  const color = scene.palette.orange;
  const [{ x }] = pixels(onCandles(drawing.points, scene), projection) as [XY];
  const { height } = projection;
  const line: Segment = [
    { x, y: 0 },
    { x, y: height },
  ];
  const caption = { x: x + 3, y: height * 0.72, color, align: "left" } as const;
  return {
    strokes: [stroke(line, color, active ? 2 : 1.25)],
    captions: drawing.label ? [{ ...caption, text: drawing.label }] : [],
    dots: active ? [{ x, y: height / 2, color, grip: "whole" }] : [],
  };
}

export function text({ points, label }: TextMark, { scene, projection, active }: PaintContext): Figure {
  const color = scene.palette.text;
  const [at] = pixels(onCandles(points, scene), projection) as [XY];
  const words = label ?? "";
  const width = TEXT_INDENT + LETTER_WIDTH * Math.min(words.length, CAPTION_MOST_CHARACTERS);
  // At the right edge the words go to the left of their point.
  const way = at.x + width > projection.width ? -1 : 1;
  return {
    strokes: [stroke([at, { x: at.x + way * width, y: at.y }], "transparent", 0)],
    markers: [{ shape: "dot", size: 4, color, places: [at] }],
    captions: [
      { text: words, x: at.x + way * TEXT_INDENT, y: at.y, color, align: way > 0 ? "left" : "right" },
    ],
    dots: active ? handles([at], scene.palette.blue) : [],
  };
}

export function ruler(drawing: Ruler, context: PaintContext): Figure {
  const { scene, projection, active } = context;
  const [start, end] = pixels(onCandles(drawing.points, scene), projection) as Segment;
  const rises = drawing.points[1].price >= drawing.points[0].price;
  const color = scene.palette[rises ? "up" : "down"];
  const middle =
    (Math.max(0, Math.min(start.x, end.x)) + Math.min(projection.width, Math.max(start.x, end.x))) / 2;
  const beyond = end.y + (rises ? -14 : 14);
  const caption: Caption = {
    text: dotted(drawing.label, rulerText(drawing, scene)),
    x: middle,
    y: beyond > CAPTION_LIFT && beyond < projection.height - CAPTION_LIFT ? beyond : (start.y + end.y) / 2,
    color: scene.palette.bg,
    plate: color,
    align: "center",
  };
  return {
    strokes: [{ ...stroke([start, end], color, active ? 2 : 1.25), dash: [5, 4] }],
    fills: [box(start.x, end.x, start.y, end.y, faded(color, 0.11))],
    captions: [caption],
    dots: active ? handles([start, end], color) : [],
    tags: active ? pointTags(drawing.points, color, context) : [],
  };
}

/** +71.70 (+29.18%) · 43 bars · 62d. The bars are those of the chart that shows it. */
export function rulerText({ points }: Ruler, scene: Scene): string {
  const [start, end] = points;
  const { series } = scene;
  const [first = 0, last = 0] = points.map(({ time }) => Math.floor(anchorPosition(scene, time)));
  const share = start.price > 0 ? ` (${percent((end.price / start.price - 1) * 100)})` : "";
  const change = signed(end.price - start.price, series.quote.decimals);
  return `${change}${share} · ${counted(Math.abs(last - first), "bar")} · ${duration(Math.abs(end.time - start.time))}`;
}

function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  const [d, h, m] = [Math.floor(minutes / 1_440), Math.floor(minutes / 60) % 24, minutes % 60];
  const parts = d ? { d, h } : { h, m };
  return (
    Object.entries(parts)
      .flatMap(([unit, count]) => (count ? `${count}${unit}` : []))
      .join(" ") || "0m"
  );
}

function stroke([from, to]: Segment, color: string, width: number): Stroke {
  return { from, to, color, width, grip: "whole" };
}
