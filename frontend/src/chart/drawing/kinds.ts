/** What can be drawn by hand, and the one tool call that each finished gesture makes. */

import type { Point, Series, ShownChart } from "../../wire";

export type Drawing = ShownChart["drawings"][number];
export type Pen = Exclude<Drawing["type"], "plan">;
export type Call = [name: string, args: Record<string, unknown>];

export const NAMES: Record<Drawing["type"], string> = {
  level: "Level",
  support: "Support",
  resistance: "Resistance",
  trendline: "Trendline",
  fibonacci: "Fibonacci",
  plan: "Trade plan",
};

/** Each with the key that, with Alt, picks it. Plain letters go to the command line. */
export const PENS: [Pen, string][] = [
  ["trendline", "T"],
  ["level", "H"],
  ["support", "S"],
  ["resistance", "R"],
  ["fibonacci", "F"],
];

export function pricesOf(drawing: Drawing): number[] {
  return "price" in drawing ? [drawing.price] : drawing.points.map((point) => point.price);
}

/** A drawing that the server has yet to give an id. A level needs only `end`. */
export function drafted(pen: Pen, start: Point, end: Point): Drawing {
  const common = { id: "", label: null, author: "user" } as const;
  if (pen !== "trendline" && pen !== "fibonacci") return { ...common, type: pen, price: end.price };
  return { ...common, type: pen, points: [start, end] };
}

/** Lines go below zero only where the price has. */
export function isPossible(drawing: Drawing, { low }: Series): boolean {
  return (
    pricesOf(drawing).every((price) => price > 0) ||
    (drawing.type !== "plan" && low.some((price) => price < 0))
  );
}

/** A trendline needs two times, and a retracement two prices as well. */
export function isWhole(drawing: Drawing): boolean {
  if ("price" in drawing || drawing.type === "plan") return true;
  const [start, end] = drawing.points;
  return start.time !== end.time && (drawing.type === "trendline" || start.price !== end.price);
}

/** A line runs from its earlier point, whichever end it was drawn or dragged from. */
export function inTimeOrder(drawing: Drawing): Drawing {
  if (drawing.type !== "trendline" && drawing.type !== "fibonacci") return drawing;
  const [start, end] = drawing.points;
  return start.time <= end.time ? drawing : { ...drawing, points: [end, start] };
}

export function callToDraw(drawing: Drawing): Call {
  if (drawing.type === "level") return ["mark_price_level", { price: drawing.price }];
  if ("price" in drawing) return ["mark_support_resistance", { price: drawing.price, type: drawing.type }];
  const [start, end] = drawing.points;
  if (drawing.type === "trendline") {
    const prices = { start_price: start.price, end_price: end.price };
    return ["draw_trendline", { ...prices, start_time: start.time, end_time: end.time }];
  }
  const [high, low] = start.price > end.price ? [start, end] : [end, start];
  return [
    "add_fibonacci_levels",
    { high: high.price, low: low.price, high_time: high.time, low_time: low.time },
  ];
}

export function callToMove(drawing: Drawing): Call {
  const place = "price" in drawing ? { price: drawing.price } : { points: drawing.points };
  return ["move_drawing", { id: drawing.id, ...place }];
}
