import { expect, test } from "vitest";
import type { Level } from "../../wire";
import { chartWith } from "../samples";
import { callToDraw, drafted, inTimeOrder, pricesOf } from "./kinds";
import { PointerMemory } from "./pointer";
import { type CallTool, Sketch } from "./sketch";

const level = (price: number, id = "d1"): Level => ({
  id,
  type: "level",
  price,
  label: null,
  author: "user",
});

function setUp() {
  const server = { answer(_seq: number, ..._drawings: Level[]) {}, refuse() {} };
  const callTool: CallTool = () =>
    new Promise((resolve, reject) => {
      server.answer = (seq, ...drawings) => resolve({ seq, chart_state: chartWith({ drawings }) });
      server.refuse = () => reject(new Error("Refused."));
    });
  const sketch = new Sketch(callTool);
  sketch.take([level(100)], 1);
  return { sketch, server, prices: () => sketch.drawings.value.flatMap(pricesOf) };
}

test("a dragged line stays where it was put until the state that holds it arrives", async () => {
  const { sketch, server, prices } = setUp();
  const moving = sketch.move(level(110));
  sketch.take([level(100)], 2);
  expect(prices()).toEqual([110]);
  server.answer(3, level(110));
  await moving;
  expect(prices()).toEqual([110]);
  sketch.take([level(100)], 4);
  expect(prices()).toEqual([100]);
});

test("an undo that overtakes the call's answer wins", async () => {
  const { sketch, server, prices } = setUp();
  const moving = sketch.move(level(110));
  sketch.take([level(100)], 3);
  server.answer(2, level(110));
  await moving;
  expect(prices()).toEqual([100]);
});

test("a refused removal puts the line back", async () => {
  const { sketch, server, prices } = setUp();
  const removing = sketch.remove(level(100));
  expect(prices()).toEqual([]);
  server.refuse();
  await removing;
  expect(prices()).toEqual([100]);
});

test("a new drawing is shown at once, and selected once it has an id", async () => {
  const { sketch, server, prices } = setUp();
  const drawing = sketch.draw(level(90, ""));
  expect(prices()).toEqual([100, 90]);
  server.answer(2, level(100), level(90, "d2"));
  await drawing;
  expect(sketch.selected.value).toEqual(level(90, "d2"));
});

test("an edit in flight does not follow the user to another symbol", async () => {
  const { sketch, server, prices } = setUp();
  const moving = sketch.move(level(110));
  sketch.reset();
  sketch.take([], 2);
  server.answer(3, level(110));
  await moving;
  expect(prices()).toEqual([]);
});

test("a trendline drawn from right to left starts at its earlier point", () => {
  const line = inTimeOrder(drafted("trendline", { time: 9, price: 5 }, { time: 2, price: 7 }));
  expect(callToDraw(line)).toEqual([
    "draw_trendline",
    { start_time: 2, start_price: 7, end_time: 9, end_price: 5 },
  ]);
});

test('"here" is where the mouse rested, not where it left the chart', () => {
  const pointer = new PointerMemory();
  pointer.move({ time: 1, price: 182 }, 1_000);
  for (let step = 1; step <= 10; step++) pointer.move({ time: 1, price: 182 - step }, 2_000 + step * 16);
  expect(pointer.point?.price).toBe(172);
  pointer.leave(2_180);
  expect(pointer.point?.price).toBe(182);
});
