import { expect, test } from "vitest";
import type { Highlight, Series } from "../../wire";
import { readout } from "../readout";
import { DAY, plotted, projectionOf, sceneWith } from "../samples";
import { indicatorBackdrop } from "./backdrop";
import type { PlottedIndicator } from "./indicators";
import { extentOf, lineFigures } from "./lines";
import { BarMarks, highlightMarks, shadings } from "./marks";
import { rowsInView } from "./rows";

function drawn(series: Series) {
  const scene = sceneWith(series, { indicators: [{ id: "i1", indicator: "ANY", period: null }] });
  const projection = projectionOf(series);
  const context = { scene, projection, marks: new BarMarks(scene, projection) };
  const indicator = scene.indicators[0] as PlottedIndicator;
  const figures = lineFigures(indicator, context);
  const bars = figures.map(({ paths }) => paths?.map(({ points }) => points.map(({ x }) => x / 10)));
  return { ...context, indicator, figures, bars };
}

test("a hole is a gap, and a value between two holes is still seen", () => {
  const { bars } = drawn(plotted({ value: { values: [100, 101, null, 102, null, 103, 104] } }));
  expect(bars[0]).toEqual([
    [0, 1],
    [2.5, 3.5],
    [5, 6],
  ]);
});

test("a trailing line breaks and changes colour where it flips to the other side of the price", () => {
  const { figures } = drawn(plotted({ value: { style: "trailing", values: [95, 96, 110, 109] } }));
  expect(figures[0]?.paths?.map(({ color, points }) => [color, points.length])).toEqual([
    ["up", 2],
    ["down", 2],
  ]);
});

test("a line drawn ahead shows from the last bar on, and one drawn behind ends early", () => {
  const values = [100, 101, 102, 103, 104];
  const { bars, scene } = drawn(plotted({ ahead: { offset: 2, values }, behind: { offset: -2, values } }));
  expect(bars).toEqual([[[4, 5, 6]], [[0, 1, 2]]]);
  expect(scene.ahead).toBe(2);
});

test("steps are not joined, and neither they nor a hidden line stretch the price axis", () => {
  const { figures, indicator } = drawn(
    plotted({
      r1: { style: "steps", values: [110, 110, 120] },
      trend: { style: "hidden", values: [1, 1, 1] },
    }),
  );
  expect(figures.flatMap(({ strokes = [] }) => strokes.map(({ from, to }) => [from.x, to.x, to.y]))).toEqual([
    [-5, 15, 200],
    [15, 25, 100],
  ]);
  expect(extentOf(indicator, 0, 2)).toEqual([]);
});

test("a cloud is parted where its lines cross", () => {
  const { indicator, scene, projection } = drawn(
    plotted(
      { a: { values: [110, 100] }, b: { values: [100, 110] } },
      { bands: [{ upper: "a", lower: "b", cloud: true }] },
    ),
  );
  const fills = indicatorBackdrop(indicator, scene, projection)[0]?.fills ?? [];
  expect(fills.map(({ corners }) => [...new Set(corners.map(({ x }) => x))])).toEqual([
    [0, 5],
    [5, 10],
  ]);
});

test("a condition marks only the bars where it held, and the legend tells no from unknown", () => {
  const { figures, scene } = drawn(plotted({ value: { style: "marks", values: [1, 0, null] } }));
  expect(figures[0]?.markers?.[0]?.places.map(({ x }) => x)).toEqual([0]);
  expect([0, 1, 2].map((bar) => readout(scene, bar)[1]?.readings[0]?.text)).toEqual(["Yes", "No", "–"]);
});

test("an answer's marks stack under a plot's, and its shading covers whole candles", () => {
  const { figures, scene, projection, marks } = drawn(
    plotted({ value: { style: "marks", values: [0, 1, 0, 0] } }),
  );
  const highlight: Highlight = {
    symbol: "AAPL",
    interval: "1d",
    title: "Trades",
    came_from: null,
    went_to: null,
    chart: 1,
    marks: [{ times: [DAY, 99 * DAY], label: "Buy", place: "below", tone: "up" }],
    shadings: [{ start: DAY, end: 2 * DAY, tone: "down" }],
  };
  const [plots] = figures[0]?.markers?.[0]?.places ?? [];
  const [answers] = highlightMarks(highlight, scene, projection, marks);
  expect(answers?.markers?.[0]?.places).toEqual([{ x: 10, y: (plots?.y ?? 0) + 11 }]);
  expect(answers?.captions?.map(({ text }) => text)).toEqual(["Buy"]);
  expect(shadings(highlight, scene, projection).fills?.[0]?.corners.map(({ x }) => x)).toEqual([5, 25]);
});

test("of the bars that share a pixel, a spike is the one kept", () => {
  const values = Array.from({ length: 40 }, (_, row) => (row === 17 ? 9 : 1));
  const far = { ...projectionOf(plotted({})), spacing: 0.1, position: (x: number) => x * 10 };
  expect(rowsInView(values, 0, far, 0)).toEqual([0, 17, 20, 30]);
});
