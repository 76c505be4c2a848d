/** Shares each state frame out among the charts on show, and says when they have all drawn it. */

import type { ShownChart, StateFrame } from "../wire";

/** One chart's part of a state frame. */
export interface ChartFrame {
  number: number;
  epoch: string;
  seq: number;
  chart_state: ShownChart;
  /** Rises when the view is asked for again, though nothing in the state may have changed. */
  framed: number;
}

/** No chart draws these. */
const UNDRAWN = [
  "charts",
  "active",
  "linked",
  "setups",
  "playback",
  "watchlist",
  "list_in_use",
  "lists",
  "announcements",
  "notes_version",
];

export class Frames {
  private latest: StateFrame | null = null;
  private shown: ChartFrame[] = [];
  private fingerprints: string[] = [];
  /** For each chart that has yet to draw its frame, the newest state that it has nothing left to draw for. */
  private readonly behind = new Map<number, number>();
  private reported = -1;
  private problem: string | null = null;

  constructor(private readonly report: (seq: number, error: string | null) => void) {}

  /** A chart that the state leaves as it was keeps its old frame, and so is not painted again. */
  take(state: StateFrame, oneAtATime: boolean): ChartFrame[] {
    const { active } = state.chart_state;
    const all = framesOf(state);
    const fingerprints = all.length > 1 ? all.map(fingerprintOf) : [];
    const changed = all.filter(
      (_, index) => !fingerprints[index] || fingerprints[index] !== this.fingerprints[index],
    );
    const onShow = all.filter(({ number }) => !oneAtATime || number === active);
    const seen = changed.some((frame) => onShow.includes(frame));
    if (changed[0] && !seen && fingerprints.length === this.fingerprints.length)
      this.problem = `Chart ${changed[0].number} is out of sight, as this screen shows one at a time.`;

    const sameStore = this.latest?.epoch === state.epoch;
    if (!sameStore) this.reported = -1;
    for (const number of this.behind.keys())
      if (!sameStore || !onShow.some((frame) => frame.number === number)) this.behind.delete(number);
    const drawn = sameStore ? Math.min(this.latest?.seq ?? 0, state.seq - 1) : -1;
    this.shown = onShow.map((frame) => {
      const old = this.shown.find(({ number }) => number === frame.number);
      if (old && !changed.includes(frame) && (seen || frame.number !== active)) return old;
      if (!this.behind.has(frame.number)) this.behind.set(frame.number, drawn);
      return frame;
    });
    [this.latest, this.fingerprints] = [state, fingerprints];
    return this.shown;
  }

  rendered(number: number, seq: number, error: string | null): void {
    const frame = this.shown.find((each) => each.number === number);
    if (!frame || !this.latest) return;
    if (seq >= frame.seq) this.behind.delete(number);
    else if (this.behind.has(number)) this.behind.set(number, seq);
    this.problem ??= error && this.shown.length > 1 ? `Chart ${number}: ${error}` : error;
    const drawn = Math.min(this.latest.seq, ...this.behind.values());
    if (this.behind.size && drawn <= this.reported) return;
    this.report(drawn, this.problem);
    [this.reported, this.problem] = [drawn, null];
  }
}

function framesOf({ epoch, seq, chart_state, others, framed }: StateFrame): ChartFrame[] {
  return others
    .map((other) => ({ ...chart_state, ...other }))
    .toSpliced(chart_state.active - 1, 0, chart_state)
    .map((shown, index) => ({
      number: index + 1,
      epoch,
      seq,
      chart_state: shown,
      framed: framed[index] ?? 0,
    }));
}

function fingerprintOf({ epoch, chart_state, framed }: ChartFrame): string {
  return JSON.stringify([
    epoch,
    framed,
    Object.entries(chart_state).filter(([name]) => !UNDRAWN.includes(name)),
  ]);
}
