/** Arrows beside bars, for a plotted condition and for the evidence of an answer. */

import type { Highlight, MarkedBars } from "../../wire";
import { rowHolding, rowsSpanned } from "../data/intervals";
import { box, type Figure, type Projection } from "./figure";
import { faded } from "./palette";
import { barsPerPixel, xOf } from "./rows";
import type { Scene } from "./scene";

const CLEARANCE = 4;
const LABEL_HEIGHT = 16;
const LEAST_SHADING_WIDTH = 3;

/** Places the arrows of one picture. Those on the same bar stack, and never hide each other. */
export class BarMarks {
  private readonly taken = { above: new Map<number, number>(), below: new Map<number, number>() };

  constructor(
    private readonly scene: Scene,
    private readonly projection: Projection,
  ) {}

  at(rows: readonly number[], side: MarkedBars["place"], color: string, label: string | null = null): Figure {
    const { scene, projection } = this;
    const { closeOnly, candles } = scene;
    const edge = closeOnly ? candles.close : side === "above" ? candles.high : candles.low;
    const away = side === "above" ? -1 : 1;
    // A lone arrow must be easy to find however far out the chart is zoomed, and a crowd must not merge.
    const size = Math.max(
      rows.length * 24 < projection.width ? 9 : 4,
      Math.min(11, projection.spacing * 0.9),
    );
    const places = rows.map((row) => {
      const clear = this.taken[side].get(row) ?? CLEARANCE;
      this.taken[side].set(row, clear + size + 2 + (label ? LABEL_HEIGHT : 0));
      return { x: xOf(projection, row), y: projection.y(edge[row] as number) + away * (clear + size / 2) };
    });
    const lift = (away * (size + LABEL_HEIGHT)) / 2;
    return {
      markers: [{ shape: side === "above" ? "down" : "up", size, color, places }],
      captions: label
        ? places.map(({ x, y }) => ({ x, y: y + lift, text: label, color, align: "center" }))
        : [],
    };
  }
}

export function highlightMarks(highlight: Highlight, scene: Scene, projection: Projection, marks: BarMarks) {
  const [first, last] = [projection.position(0) - 1, projection.position(projection.width) + 1];
  const step = barsPerPixel(projection);
  return highlight.marks.map(({ times, place, tone, label }): Figure => {
    const byPixel = new Map<number, number>();
    for (const time of times) {
      const row = rowHolding(scene, time, highlight.interval);
      if (row !== null && row >= first && row <= last) byPixel.set(Math.floor(row / step), row);
    }
    return marks.at([...byPixel.values()], place, scene.palette[tone], label);
  });
}

/** Each covers its first and last candles whole, and the pane from top to bottom. */
export function shadings(
  { shadings: ranges, interval }: Pick<Highlight, "shadings" | "interval">,
  scene: Scene,
  projection: Projection,
): Figure {
  const fills = ranges.flatMap((range) => {
    const rows = rowsSpanned(scene, range, interval);
    if (!rows) return [];
    const [left, right] = [xOf(projection, rows[0] - 0.5), xOf(projection, rows[1] + 0.5)];
    if (right < 0 || left > projection.width) return [];
    const spare = Math.max(0, LEAST_SHADING_WIDTH - (right - left)) / 2;
    const color = faded(scene.palette[range.tone], rows[0] === rows[1] || spare ? 0.24 : 0.12);
    return box(
      Math.max(0, left - spare),
      Math.min(projection.width, right + spare),
      0,
      projection.height,
      color,
    );
  });
  return { fills };
}
