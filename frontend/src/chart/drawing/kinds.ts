/** What can be drawn, and the one tool call that each finished gesture makes. `figures.ts` paints them. */

import { exact } from "../../format";
import type { Point, Series, ShownChart } from "../../wire";

export type Drawing = ShownChart["drawings"][number];
export type Pen = Exclude<Drawing["type"], "plan">;
export type ToolRequest = [name: string, args: Record<string, unknown>];

interface Kind {
  name: string;
  /** With Alt, it picks the pen. Plain letters go to the command line. */
  key?: string;
  /** What each click chooses, in order. */
  steps: string[];
  /** It has a price, and no points. */
  priceOnly?: boolean;
  /** What must differ between its first two points. */
  apart?: (keyof Point)[];
  /** Its lines that an alert or a formula can read. An only line has no name. */
  lines?: string[];
  /** It must run where the server reads it, or its alerts would fire off the line. */
  sloped?: boolean;
  /** It is drawn by `draw_shape`. */
  shape?: boolean;
}

const PRICE = { steps: ["its price"], lines: [""], priceOnly: true };
const ENDS = ["its first point", "its second point"];
const EDGES = ["upper", "lower"];
const SLOPED = { steps: ENDS, apart: ["time"], lines: [""], sloped: true } satisfies Partial<Kind>;

export const KINDS: Record<Drawing["type"], Kind> = {
  trendline: { name: "Trendline", key: "T", ...SLOPED },
  level: { name: "Level", key: "H", ...PRICE },
  support: { name: "Support", key: "S", ...PRICE },
  resistance: { name: "Resistance", key: "R", ...PRICE },
  fibonacci: { name: "Fibonacci", key: "F", steps: ENDS, apart: ["time", "price"] },
  zone: {
    name: "Zone",
    key: "B",
    steps: ["a corner", "the opposite corner"],
    apart: ["time", "price"],
    lines: EDGES,
    shape: true,
  },
  ray: { name: "Ray", key: "Y", ...SLOPED, shape: true },
  channel: {
    name: "Channel",
    key: "L",
    ...SLOPED,
    steps: [...ENDS, "a point on its other side"],
    lines: EDGES,
    shape: true,
  },
  vertical: { name: "Vertical line", key: "V", steps: ["its bar"], shape: true },
  text: { name: "Text", key: "X", steps: ["its place"], shape: true },
  ruler: { name: "Ruler", key: "M", steps: ["where the move starts", "where it ends"], shape: true },
  plan: { name: "Trade plan", steps: [], lines: ["entry", "stop", "target"] },
};

export const PENS = Object.keys(KINDS).filter((type) => type !== "plan") as Pen[];
/** What a new text says until its own words are typed. */
export const NEW_TEXT = "Text";

export function pricesOf(drawing: Drawing): number[] {
  return "price" in drawing ? [drawing.price] : drawing.points.map((point) => point.price);
}

/** trendline 190.00 → 205.00 */
export function summaryOf(drawing: Drawing): string {
  return `${drawing.label ?? drawing.type} ${pricesOf(drawing).slice(0, 2).map(exact).join(" → ")}`;
}

/** Each line of a drawing as a formula or an alert names it, with words for it. */
export function linesOf(drawing: Drawing): { line: string; part: string }[] {
  return (KINDS[drawing.type].lines ?? []).map((part) => ({
    line: part ? `${drawing.id}.${part}` : drawing.id,
    part,
  }));
}

/** A drawing that the server has yet to give an id. Points still to be chosen lie on the last that has been. */
export function drafted(pen: Pen, ...chosen: Point[]): Drawing {
  const common = { id: "", label: pen === "text" ? NEW_TEXT : null, author: "user", type: pen };
  const last = chosen.at(-1) as Point;
  const points = KINDS[pen].steps.map((_, n) => chosen[n] ?? last);
  return { ...common, ...(KINDS[pen].priceOnly ? { price: last.price } : { points }) } as Drawing;
}

/** Lines go below zero only where the price has. */
export function isPossible(drawing: Drawing, { low }: Series): boolean {
  return (
    pricesOf(drawing).every((price) => price > 0) ||
    (drawing.type !== "plan" && low.some((price) => price < 0))
  );
}

/** Whether its first two points leave it anything to show. */
export function hasExtent(drawing: Drawing): boolean {
  if ("price" in drawing || drawing.type === "plan") return true;
  const [start, end] = drawing.points;
  if (!end) return true;
  const { apart = [] } = KINDS[drawing.type];
  return !isSame(start, end) && apart.every((axis) => start[axis] !== end[axis]);
}

export function isSame(one: Point, other: Point): boolean {
  return one.time === other.time && one.price === other.price;
}

/** A line runs from its earlier point, whichever end it was drawn or dragged from. */
export function inTimeOrder(drawing: Drawing): Drawing {
  if ("price" in drawing || !(KINDS[drawing.type].sloped || drawing.type === "fibonacci")) return drawing;
  const [start, end = start, ...rest] = drawing.points;
  return start.time <= end.time ? drawing : ({ ...drawing, points: [end, start, ...rest] } as Drawing);
}

export function callToDraw(drawing: Drawing): ToolRequest {
  if (drawing.type === "level") return ["mark_price_level", { price: drawing.price }];
  if ("price" in drawing) return ["mark_support_resistance", { price: drawing.price, type: drawing.type }];
  const { type, points, label } = drawing;
  if (KINDS[type].shape) return ["draw_shape", { type, points, label }];
  const [start, end = start] = points;
  if (type === "trendline") {
    const prices = { start_price: start.price, end_price: end.price };
    return ["draw_trendline", { ...prices, start_time: start.time, end_time: end.time }];
  }
  const [high, low] = start.price > end.price ? [start, end] : [end, start];
  return [
    "add_fibonacci_levels",
    { high: high.price, low: low.price, high_time: high.time, low_time: low.time },
  ];
}

export function callToMove(drawing: Drawing): ToolRequest {
  const place = "price" in drawing ? { price: drawing.price } : { points: drawing.points };
  return ["move_drawing", { id: drawing.id, ...place }];
}
