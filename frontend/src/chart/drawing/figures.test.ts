import { expect, test } from "vitest";
import type { Fibonacci, Level, Plan, Trendline } from "../../wire";
import { clipped, hit } from "../canvas/figure";
import { readout } from "../readout";
import { DAY, projectionOf, sceneWith, seriesAt, times } from "../samples";
import { figureOf, planTexts } from "./figures";
import { Headroom } from "./headroom";
import type { PaintContext } from "./painting";
import { dragged, pointAt } from "./placing";

const series = seriesAt(times(0, 80));
const scene = sceneWith(series);
const projection = projectionOf(series);
const placing = { scene, projection, pull: 8 };
const context: PaintContext = { scene, projection, legend: { x: 0, y: 0 }, active: true, explained: false };

const point = (bar: number, price: number) => ({ time: bar * DAY, price });
const common = { id: "d1", label: null, author: "user" } as const;
const LINE: Trendline = { ...common, type: "trendline", points: [point(10, 110), point(20, 112)] };
const PLAN: Plan = {
  ...common,
  type: "plan",
  points: [point(79, 110), point(79, 105), point(79, 120)],
  reward_ratio: 2,
  risk_budget: 500,
  shares: 100,
  risk_amount: 500,
  currency: "GBP",
  unit: "shares",
};

test("a point snaps to a high or low that is near, and otherwise only to its bar", () => {
  expect(pointAt(placing, { x: 52, y: 265 })).toEqual(point(5, 103));
  expect(pointAt(placing, { x: 52, y: 250 })).toEqual(point(5, 105));
  expect(pointAt({ ...placing, pull: 0 }, { x: 52, y: 265 })).toEqual(point(5, 103.5));
  expect(pointAt(placing, { x: 900, y: 265 })).toEqual(point(90, 103.5));
});

test("a handle moves its own point, and the line moves both by whole bars", () => {
  const [from, to] = [
    { x: 202, y: 181 },
    { x: 233, y: 161 },
  ];
  expect(dragged(placing, LINE, 1, from, to)).toMatchObject({ points: [point(10, 110), point(23, 114)] });
  expect(dragged(placing, LINE, "whole", from, to)).toMatchObject({
    points: [point(13, 112), point(23, 114)],
  });
});

test("dragging a plan's stop moves that price alone, and shows no stale size", () => {
  const moved = dragged(placing, PLAN, 1, { x: 900, y: 250 }, { x: 950, y: 225 }) as Plan;
  expect(moved.points).toEqual([point(79, 110), point(79, 107.5), point(79, 120)]);
  expect(planTexts(moved)).toEqual(["Long", "Stop −2.27%", "Target +9.09% · 4R"]);
  expect(planTexts(PLAN)).toEqual([
    "Long · 100 shares",
    "Stop −4.55% · risk 500.00 GBP",
    "Target +9.09% · 2R",
  ]);
});

test("a trendline is grabbed by its handle first, and along its extension to the right only", () => {
  const grip = (x: number, y: number) => hit([figureOf(LINE, context)], { x, y }, 6)?.grip;
  expect([grip(197, 181), grip(150, 190), grip(900, 40), grip(20, 216)]).toEqual([
    1,
    "whole",
    "whole",
    undefined,
  ]);
});

test("Fibonacci levels are prices first, so a log axis does not change them", () => {
  const fibonacci: Fibonacci = { ...common, type: "fibonacci", points: [point(20, 100), point(40, 400)] };
  const log = { ...projection, y: (price: number) => 700 - 100 * Math.log(price) };
  const half = figureOf(fibonacci, { ...context, projection: log }).captions?.[3];
  expect(half).toMatchObject({ text: "0.5 (250.00)", y: log.y(250) });
});

test("touches are marked only when their level is explained", () => {
  const evidence = {
    touches: [point(3, 98), point(9, 98)],
    held: 2,
    broke: 1,
    half_width: 0.5,
    interval: "1d",
  };
  const level: Level = { ...common, type: "support", price: 98, evidence };
  const texts = (explained: boolean) =>
    figureOf(level, { ...context, explained }).captions?.map(({ text }) => text);
  expect(texts(false)).toEqual(["Support · held 2, broke 1"]);
  expect(texts(true)).toEqual(["Support · held 2, broke 1", "Jan 4, 1970", "Jan 10, 1970"]);
});

test("a line that runs far off the pane is cut at its edges", () => {
  expect(clipped({ x: -1_000, y: 300 }, { x: 3_000, y: 300 }, projection)).toEqual([
    { x: 0, y: 300 },
    { x: 1_000, y: 300 },
  ]);
  expect(clipped({ x: 0, y: -5 }, { x: 900, y: -1 }, projection)).toBeNull();
});

test("the axis makes room for a level that was asked for, unless it would flatten the bars", () => {
  const levels = [90, 900].map((price): Level => ({ ...common, id: `d${price}`, type: "level", price }));
  const headroom = new Headroom();
  headroom.review(sceneWith(series, { drawings: levels }), [0, 79], "state");
  expect(headroom.prices(scene, 0, 85)).toEqual([90]);
  expect(headroom.prices(scene, 0, 40)).toEqual([]);
});

test("the legend counts every comparison from the server's base", () => {
  const compare = [{ symbol: "MSFT", close: series.time.map(() => 450), base: 400, problem: null }];
  const rows = readout(sceneWith({ ...series, compare }, { compare: ["MSFT"] }), 50).slice(1);
  expect(rows.map(({ title, readings }) => `${title} ${readings[0]?.text}`)).toEqual([
    "AAPL +1.00%",
    "MSFT +12.50%",
  ]);
});
