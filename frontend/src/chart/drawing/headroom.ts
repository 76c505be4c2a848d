/** Which lines the price axis stretches to show. A line that was asked for should be seen, but not at any cost. */

import type { Scene } from "../canvas/scene";
import { barAt } from "../data/timeline";
import { alertsOn } from "./alerts";
import { KINDS, pricesOf } from "./kinds";

/** How far outside the bars a line may lie, in multiples of their own range. */
const REACH_OF_NEW = 3;
const REACH_OF_OLD = 0.3;

/**
 * It is decided when a line appears and not on every paint, or the axis would shift under a hand that drags.
 * Lines that are further off are named at the axis's edge.
 */
export class Headroom {
  private kept = new Map<string, number[]>();
  private seen = new Map<string, number[]>();
  private lastBarTime = 0;

  /** `rows` are the first and last bars in view. */
  review(scene: Scene, [first, last]: [number, number], change: "view" | "state" | "by hand"): void {
    const { series, chart } = scene;
    let [low, high] = [Infinity, -Infinity];
    for (let row = first; row <= last; row++) {
      low = Math.min(low, series.low[row] as number);
      high = Math.max(high, series.high[row] as number);
    }
    const lines = linesOf(scene);
    const plans = new Set(chart.drawings.filter(({ type }) => type === "plan").map(({ id }) => id));
    this.kept = new Map(change === "view" ? [] : [...this.kept].filter(([id]) => lines.has(id)));
    for (const [id, prices] of lines) {
      const isNew = change === "state" && prices.join() !== this.seen.get(id)?.join();
      if (!isNew && change !== "view") continue;
      const room = (high - low) * (isNew || plans.has(id) ? REACH_OF_NEW : REACH_OF_OLD);
      this.kept.set(
        id,
        prices.filter((price) => price > low - room && price < high + room),
      );
      this.lastBarTime = series.time[last] as number;
    }
    this.seen = lines;
  }

  /** Nothing once the user has panned away, so that old bars are not flattened by today's levels. */
  prices({ series }: Scene, firstBar: number, lastBar: number): number[] {
    const row = barAt(series.time, this.lastBarTime);
    return row >= firstBar && row <= lastBar ? [...this.kept.values()].flat() : [];
  }
}

function linesOf({ chart }: Scene): Map<string, number[]> {
  const drawn = chart.drawings.filter(({ type }) => !KINDS[type].sloped && type !== "vertical");
  const lines = new Map(drawn.map((drawing) => [drawing.id, pricesOf(drawing)]));
  for (const { id, price, indicator } of alertsOn(chart))
    if (price !== undefined && !indicator) lines.set(id, [price]);
  return lines;
}
