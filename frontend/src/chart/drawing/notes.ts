/** Notes on the chart: a dot at each one's price, and a pin over each bar that has any. */

import { DAY_S } from "../../format";
import type { Note } from "../../wire";
import type { Figure, Projection, XY } from "../canvas/figure";
import type { Scene } from "../canvas/scene";
import { candleTime } from "../data/intervals";
import { barAt } from "../data/timeline";

/** Pins nearer together than this would cover one another, so they become one. */
const PIN_WIDTH = 26;
const PIN_LIFT = 22;
/** A bell reaches this far left of its place, with a word such as "expired". */
const BELL_WIDTH = 90;
const LETTERS_SHOWN = 36;

export function noteFigures(
  notes: readonly Note[],
  bells: readonly XY[],
  scene: Scene,
  projection: Projection,
): Figure[] {
  const { chart, series, candles, palette } = scene;
  const placed = notes.flatMap((note) => {
    const { symbol, simulated, price, priced_at } = note;
    if (symbol !== chart.symbol || simulated !== chart.simulated || price === null || priced_at === null)
      return [];
    const time = candleTime(scene, priced_at);
    const row = barAt(series.time, time);
    // A price from after the last bar of a chart that is up to date, as after hours, belongs to that bar.
    const isAfterLast =
      row === series.time.length - 1 && !series.newer && time - (series.time[row] as number) < DAY_S;
    const x = projection.x(isAfterLast ? (series.time[row] as number) : time);
    const top = projection.y(Math.max(price, candles.high[row] ?? price));
    return x < 0 || x > projection.width ? [] : [{ note, x, y: projection.y(price), top }];
  });
  const groups: (typeof placed)[] = [];
  for (const each of placed.toSorted((a, b) => b.x - a.x)) {
    const last = groups.at(-1);
    if (last?.[0] && last[0].x - each.x < PIN_WIDTH) last.push(each);
    else groups.push([each]);
  }
  return groups.map((group) => {
    const x = (group[0] as (typeof placed)[number]).x;
    const highest = Math.min(...group.map(({ top }) => top)) - PIN_LIFT;
    const wanted = Math.max(PIN_WIDTH / 2, Math.min(projection.height - PIN_WIDTH, highest));
    const y = clearOf(bells, { x, y: wanted });
    const held = notes.filter((note) => group.some((each) => each.note === note));
    const words = [...(held.at(-1) as Note).text.replace(/\s+/g, " ")];
    const text = words.slice(0, LETTERS_SHOWN).join("") + (words.length > LETTERS_SHOWN ? "…" : "");
    return {
      markers: [{ shape: "dot", size: 6, color: palette.yellow, places: group }],
      captions: [{ text, x: x - PIN_WIDTH / 2, y, color: palette.text, align: "right" }],
      notePin: { x, y, ids: held.map(({ id }) => id) },
    };
  });
}

/** The nearest height at which a pin covers no alert's bell: above if there is room, and else below. */
function clearOf(bells: readonly XY[], { x, y }: XY): number {
  const near = bells.filter((bell) => x > bell.x - BELL_WIDTH - PIN_WIDTH / 2 && x < bell.x + PIN_WIDTH / 2);
  const moved = (step: number) => {
    let at = y;
    while (near.some((bell) => Math.abs(bell.y - at) < PIN_LIFT)) at += step;
    return at;
  };
  return moved(-1) >= PIN_WIDTH / 2 ? moved(-1) : moved(1);
}
