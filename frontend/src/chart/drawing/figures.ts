/** How each kind of drawing looks, and where it can be grabbed. */

import { day, dotted, percent, price } from "../../format";
import type { Evidence, Fibonacci, Level, Plan, Point, Trendline } from "../../wire";
import { across, box, type Caption, type Dot, type Figure, type XY } from "../canvas/figure";
import { faded, type Token } from "../canvas/palette";
import { isIntraday } from "../data/clock";
import { anchored, candleTime } from "../data/intervals";
import { fullText, roundedText } from "../data/prices";
import { barAt } from "../data/timeline";
import { type Drawing, KINDS } from "./kinds";
import {
  CAPTION_LIFT,
  captionAlong,
  extension,
  handles,
  onCandles,
  type PaintContext,
  pixels,
  pointTags,
} from "./painting";
import { channel, ray, ruler, text, vertical, zone } from "./shapes";

const LEVEL_COLORS: Record<Level["type"], Token> = { level: "blue", support: "up", resistance: "down" };
const RETRACEMENTS: [ratio: number, color: Token][] = [
  [0, "gray"],
  [0.236, "red"],
  [0.382, "orange"],
  [0.5, "green"],
  [0.618, "teal"],
  [0.786, "blue"],
  [1, "gray"],
];
/** Touches nearer together than this stack their dates. */
const DATE_WIDTH = 86;
/** A plan is made on the newest bar, where there would be no room to see or grab it. */
const PLAN_LEAST_WIDTH = 160;

type Painters = {
  [Type in Drawing["type"]]: (drawing: Drawing & { type: Type }, context: PaintContext) => Figure;
};

const PAINTERS: Painters = {
  level,
  support: level,
  resistance: level,
  trendline,
  fibonacci,
  plan,
  zone,
  ray,
  channel,
  vertical,
  text,
  ruler,
};

export function figureOf(drawing: Drawing, context: PaintContext): Figure {
  const paint = PAINTERS[drawing.type] as (drawing: Drawing, context: PaintContext) => Figure;
  // One that the server has not named yet cannot be grabbed.
  return { id: drawing.id || undefined, ...paint(drawing, context) };
}

export function recordOf({ held, broke }: Evidence): string {
  return `held ${held}, broke ${broke}`;
}

function level(drawing: Level, context: PaintContext): Figure {
  const { scene, projection, legend, active } = context;
  const { evidence, label, type } = drawing;
  const color = scene.palette[LEVEL_COLORS[type]];
  const y = projection.y(drawing.price);
  const half = evidence?.half_width ?? 0;
  const [top, bottom] = [projection.y(drawing.price + half), projection.y(drawing.price - half)];
  const name = label ?? (type === "level" ? null : KINDS[type].name);
  const text = dotted(name, evidence && recordOf(evidence));
  const captionY = y - CAPTION_LIFT;
  const x = captionY - CAPTION_LIFT < legend.y ? Math.min(legend.x, projection.width) : 4;
  const touched = touches(evidence, color, context, [Math.min(top, captionY - CAPTION_LIFT), bottom]);
  return {
    strokes: [{ ...across(projection, y), color, width: active ? 2 : 1, grip: "whole" }],
    fills: evidence
      ? [box(0, projection.width, top, bottom, faded(color, context.explained ? 0.2 : 0.11))]
      : [],
    captions: [
      ...(text ? [{ text, x, y: captionY, color, align: "left" } as const] : []),
      ...touched.captions,
    ],
    dots: [
      ...(active ? [{ x: projection.width / 2, y, color, grip: "whole" } as const] : []),
      ...touched.dots,
    ],
    tags: [{ y, color, text: fullText(drawing.price, scene.series.quote.decimals) }],
  };
}

function trendline(drawing: Trendline, context: PaintContext): Figure {
  const { scene, projection, active } = context;
  const color = scene.palette.blue;
  const [start, end] = pixels(anchored(drawing.points, scene), projection) as [XY, XY];
  const [from, to] = extension([start, end], projection);
  const text = dotted(drawing.label, context.explained && drawing.evidence && recordOf(drawing.evidence));
  const touched = touches(drawing.evidence, color, context);
  return {
    strokes: [
      { from: start, to: end, color, width: active ? 2.5 : 1.75, grip: "whole" },
      { from, to, color: faded(color, active ? 0.9 : 0.6), width: 1, grip: "whole" },
    ],
    captions: [...captionAlong([start, end], text, color, projection), ...touched.captions],
    dots: [...(active ? handles([start, end], color) : []), ...touched.dots],
    tags: active ? pointTags(drawing.points, color, context) : [],
  };
}

function fibonacci(drawing: Fibonacci, context: PaintContext): Figure {
  const { scene, projection, active } = context;
  const [first, second] = drawing.points;
  const [start, end] = pixels(onCandles(drawing.points, scene), projection) as [XY, XY];
  const [left, right] = [Math.min(start.x, end.x), Math.max(start.x, end.x)];
  if (left > projection.width) return {};
  const gray = scene.palette.gray;
  // Prices first, then pixels: on a log axis the levels are not evenly placed.
  const levels = RETRACEMENTS.map(([ratio, token]) => {
    const value = second.price + (first.price - second.price) * ratio;
    return { ratio, value, y: projection.y(value), color: scene.palette[token] };
  });
  const captions = levels.map(({ ratio, value, y, color }): Caption => {
    const label = drawing.label && ratio === 0 ? ` · ${drawing.label}` : "";
    const text = `${ratio} (${roundedText(value, scene.series.quote.decimals)})${label}`;
    return left > 130
      ? { text, color, x: left - 6, y, align: "right" }
      : { text, color, x: Math.max(4, left), y: y - CAPTION_LIFT, align: "left" };
  });
  const bands = levels
    .slice(1)
    .map(({ y, color }, n) => box(left, right, (levels[n] as { y: number }).y, y, faded(color, 0.07)));
  return {
    strokes: [
      ...levels.map(({ y, color }) => ({
        ...across(projection, y, left),
        color: faded(color, active ? 1 : 0.75),
        width: 1,
        grip: "whole" as const,
      })),
      { from: start, to: end, color: gray, width: 1, dash: [4, 4], grip: "whole" },
    ],
    fills: bands,
    captions,
    dots: active ? handles([start, end], scene.palette.blue) : [],
    tags: active ? pointTags(drawing.points, gray, context) : [],
  };
}

function plan(drawing: Plan, context: PaintContext): Figure {
  const { scene, projection, active } = context;
  const { text: ink, down, up, bg } = scene.palette;
  const planned = projection.x(candleTime(scene, drawing.points[0].time));
  if (planned > projection.width) return {};
  const left = Math.max(
    0,
    Math.min(planned, projection.width - Math.min(PLAN_LEAST_WIDTH, projection.width / 2)),
  );
  const [entry, stop, target] = drawing.points.map((point) => projection.y(point.price)) as [
    number,
    number,
    number,
  ];
  const [entryText, stopText, targetText] = planTexts(drawing);
  const lines = [
    { y: entry, color: ink, text: entryText },
    { y: stop, color: down, text: stopText },
    { y: target, color: up, text: targetText },
  ];
  // The outer two step away from the entry's caption when the stop is tight.
  const clear = (y: number) =>
    y === entry ? y : entry + Math.sign(y - entry) * Math.max(17, Math.abs(y - entry));
  const x = (left + projection.width) / 2;
  // The lines are long enough to take hold of, but the shading starts with the trade.
  const start = Math.max(0, planned);
  return {
    strokes: lines.map(({ y, color }, grip) => ({
      ...across(projection, y, left),
      color,
      width: active ? 2 : 1,
      grip,
    })),
    fills: [
      box(
        start,
        projection.width,
        entry,
        stop,
        faded((stop - entry) * (target - entry) > 0 ? up : down, 0.16),
      ),
      box(start, projection.width, entry, target, faded(up, 0.16)),
    ],
    captions: lines.map(({ y, color, text }) => ({
      text,
      x: left - 4,
      y: clear(y),
      color: bg,
      plate: color,
      align: "right",
    })),
    dots: active ? lines.map(({ y, color }, grip) => ({ x, y, color, grip })) : [],
    tags: lines.flatMap(({ color }, n) => pointTags([drawing.points[n] as Point], color, context)),
  };
}

export function planTexts(plan: Plan): [string, string, string] {
  const { points, shares, unit, risk_amount, currency, label } = plan;
  const [entry, stop, target] = points.map((point) => point.price) as [number, number, number];
  const away = (other: number) => percent((other / entry - 1) * 100);
  const ratio = (target - entry) / (entry - stop);
  const noun = shares === 1 ? unit?.replace(/s$/, "") : unit;
  const size =
    shares === null ? null : noun ? `${fullText(shares, 0)} ${noun}` : `size ${fullText(shares, 0)}`;
  const risk =
    risk_amount === null ? null : `risk ${[price(risk_amount, 2), currency].filter(Boolean).join(" ")}`;
  const reward = ratio > 0 && Number.isFinite(ratio) ? `${Number(ratio.toFixed(2))}R` : null;
  return [
    dotted(label, target > entry ? "Long" : "Short", size),
    dotted(`Stop ${away(stop)}`, risk),
    dotted(`Target ${away(target)}`, reward),
  ];
}

/** A ring on each touch, and its date on the side away from the bar, clear of a zone between `top` and `bottom`. */
function touches(
  evidence: Evidence | null | undefined,
  color: string,
  context: PaintContext,
  [top, bottom] = [Infinity, -Infinity],
): { dots: Dot[]; captions: Caption[] } {
  if (!evidence || !context.explained) return { dots: [], captions: [] };
  const { series } = context.scene;
  const zone = isIntraday(evidence.interval) ? series.timezone : "UTC";
  const onBars = onCandles(evidence.touches, context.scene);
  const places = pixels(onBars, context.projection);
  let tier = 0;
  const captions = evidence.touches.map(({ time, price: touched }, n): Caption => {
    const { x, y } = places[n] as XY;
    const row = barAt(series.time, (onBars[n] as Point).time);
    const atLow = touched < ((series.high[row] ?? 0) + (series.low[row] ?? 0)) / 2;
    tier = x - (places[n - 1]?.x ?? -Infinity) < DATE_WIDTH ? (tier + 1) % 3 : 0;
    const clear = atLow ? Math.max(y + 18, bottom + 12) + 16 * tier : Math.min(y - 18, top - 12) - 16 * tier;
    return { x, y: clear, text: day(time, zone), color, align: "center" };
  });
  return { dots: places.map((place) => ({ ...place, color })), captions };
}
