import { describe, expect, it } from "vitest";
import type { ShownChart, StateFrame } from "../wire";
import { Frames } from "./frames";

function state(seq: number, ...symbols: string[]): StateFrame {
  const [chart_state, ...others] = symbols.map((symbol) => ({ symbol, active: 1 }) as ShownChart);
  return { epoch: "e", seq, chart_state, others, framed: [0, 0] } as unknown as StateFrame;
}

function drawnOnce() {
  const reports: [number, string | null][] = [];
  const frames = new Frames((seq, error) => reports.push([seq, error]));
  const first = frames.take(state(1, "A", "B"), false);
  frames.rendered(1, 1, null);
  frames.rendered(2, 1, null);
  return { frames, reports, first };
}

describe("Frames", () => {
  it("reports a state once every chart has drawn it, and paints only those that it changed", () => {
    const { frames, reports, first } = drawnOnce();
    expect(reports).toEqual([[1, null]]);
    expect(frames.take(state(2, "A", "C"), false)[0]).toBe(first[0]);
    frames.rendered(2, 2, "No prices.");
    expect(reports.at(-1)).toEqual([2, "Chart 2: No prices."]);
  });

  it("does not vouch for an earlier state that a slow chart has yet to draw", () => {
    const { frames, reports } = drawnOnce();
    frames.take(state(2, "A", "C"), false);
    frames.take(state(3, "D", "C"), false);
    frames.rendered(1, 3, null);
    expect(reports).toEqual([[1, null]]);
    frames.rendered(2, 2, null);
    expect(reports.at(-1)).toEqual([3, null]);
  });

  it("does not wait for a chart that has been closed", () => {
    const { frames, reports } = drawnOnce();
    frames.take(state(2, "A", "C"), false);
    frames.take(state(3, "A"), false);
    frames.rendered(1, 3, null);
    expect(reports.at(-1)).toEqual([3, null]);
  });
});
