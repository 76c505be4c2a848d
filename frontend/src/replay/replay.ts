/** The session's replay, as this tab drives it. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { inform, warnOf } from "../controls/Toasts";
import { forgetScan } from "../scans/scan";
import { refreshed } from "../session/refresh";
import { chart, drawnSeq, frame, health, playing, replayTime } from "../session/state";
import { change, press, read, tellWithUndo } from "../session/tools";
import type { Replayed } from "../wire";

const RETRY_MS = 1_000;
const SCORES_EVERY_MS = 30_000;

/** Whether the next click on a chart chooses the bar to replay from. */
export const picking = signal(false);

const speed = computed(() => chart.value?.playback?.speed ?? 1);
const isDrawn = computed(() => drawnSeq.value === frame.value?.seq);
const inView = signal(!document.hidden);

export const scores = refreshed(
  () => {
    const plans = chart.value?.drawings.filter(({ type }) => type === "plan") ?? [];
    const time = playing.value && plans.length === 0 ? "playing" : replayTime.value;
    return replayTime.value === null ? "" : JSON.stringify([time, plans]);
  },
  async () => (await read<Replayed>("get_replay")).plans,
  () => SCORES_EVERY_MS,
);

export async function startReplay(from: { time: string } | { bar: number; chart: number }): Promise<void> {
  picking.value = false;
  tellWithUndo(await change("set_replay", from));
}

export function pickBar(chart: number, bar: number): void {
  startReplay({ bar, chart }).catch(warnOf);
}

export function endReplay(): void {
  change("set_replay").then(({ text, result }) => {
    const keep = () => change("keep_practice_drawings").then(tellWithUndo, warnOf);
    inform(text, (result as Replayed).drawings > 0 ? { label: "Keep", run: keep } : undefined);
  }, warnOf);
}

let stepsUnderWay = 0;

/** A key that is held repeats faster than the steps are taken, which must stop when it is let go. */
export function stepReplay(bars: number, repeated = false): void {
  if (repeated && stepsUnderWay > 0) return;
  stepsUnderWay += 1;
  change("step_replay", { bars })
    .catch(warnOf)
    .finally(() => {
      stepsUnderWay -= 1;
    });
}

export function playOrPause(): void {
  press("play_replay", { playing: !playing.value });
}

export function driveReplay(): void {
  document.addEventListener("visibilitychange", () => {
    inView.value = !document.hidden;
  });
  scores.start();
  keepPlaying();
  forgetLaterScans();
}

/** Each step waits until the last has been drawn, so a slow page plays more slowly and skips no bar. */
function keepPlaying(): void {
  let movedAt = 0;
  effect(() => {
    replayTime.value;
    movedAt = performance.now();
  });
  effect(() => {
    const time = replayTime.value;
    if (time === null || !playing.value || !isDrawn.value || !inView.value || health.value !== "ok") return;
    let outdated = false;
    let timer = setTimeout(step, movedAt + 1000 / speed.value - performance.now());
    async function step(isRetry = false) {
      try {
        const { text } = await change("continue_replay", { time });
        if (text) inform(text);
      } catch (error) {
        // A step that lost to a pause is refused, and the state that says so is on its way.
        if (outdated) return;
        if (!isRetry) timer = setTimeout(step, RETRY_MS, true);
        else {
          warnOf(error);
          press("play_replay", { playing: false });
        }
      }
    }
    return () => {
      outdated = true;
      clearTimeout(timer);
    };
  });
}

/** A scan's table would show later prices, and hand its matches back to the server. */
function forgetLaterScans(): void {
  let before: number | null | undefined;
  effect(() => {
    if (!frame.value) return;
    const now = replayTime.value;
    const stillHolds =
      before === undefined || (before === null || now === null ? before === now : before <= now);
    if (!stillHolds) untracked(forgetScan);
    before = now;
  });
}
