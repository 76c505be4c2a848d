import { expect, test } from "vitest";
import { Segmenter } from "./segmenter";

const RATE = 16_000;
const BLOCK_MS = 20;
type Stretch = [ms: number, level: number, reading?: "reading"];

/** What the segmenter reports. As in the page, a start stops the reading; its sound takes 150 ms to die. */
function listen(...stretches: Stretch[]): (string | number)[] {
  const segmenter = new Segmenter();
  const seen: (string | number)[] = [];
  let stoppedMs: number | undefined;
  for (const [ms, level, reading] of stretches) {
    for (let at = 0; at < ms; at += BLOCK_MS) {
      if (stoppedMs !== undefined) stoppedMs += BLOCK_MS;
      const heard = reading && (stoppedMs ?? 0) > 150 ? 0 : level;
      const samples = new Float32Array((RATE * BLOCK_MS) / 1000).fill(heard);
      const boundary = segmenter.push({ samples, rate: RATE }, !!reading && stoppedMs === undefined);
      if (boundary?.type === "start") stoppedMs ??= 0;
      if (boundary) seen.push(boundary.type === "end" ? boundary.blocks.length * BLOCK_MS : "start");
    }
  }
  return seen;
}

test("an utterance ends on silence, and keeps the moment before it began", () => {
  expect(listen([2000, 0.001], [1000, 0.1], [2000, 0.001])).toEqual(["start", 320 + 1000 + 800]);
});

test("a pause for breath does not end an utterance", () => {
  expect(listen([500, 0], [600, 0.1], [500, 0], [600, 0.1], [1000, 0])).toHaveLength(2);
});

test("a click or a steady fan is no utterance, but a voice over the fan is", () => {
  expect(listen([500, 0], [40, 0.5], [2000, 0])).toEqual([]);
  expect(listen([5000, 0.03])).toEqual([]);
  expect(listen([5000, 0.03], [800, 0.2], [1000, 0.03])).toHaveLength(2);
});

test("the echo of a reply is no utterance, however loud", () => {
  expect(listen([500, 0], [200, 0, "reading"], [4000, 0.4, "reading"], [200, 0.3], [2000, 0])).toEqual([]);
});

test("an echo that starts late stops the reading, but is not sent", () => {
  expect(listen([500, 0], [1500, 0, "reading"], [3000, 0.3, "reading"], [2000, 0])).toEqual(["start"]);
});

test("speaking over a reply stops it, and is sent", () => {
  const seen = listen([500, 0], [2000, 0.03, "reading"], [100, 0.2, "reading"], [900, 0.2], [1000, 0]);
  expect(seen).toEqual(["start", 80 + 1000 + 800]);
});
