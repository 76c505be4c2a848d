/** Keeps the series that a chart state calls for: fetches it, retries, pages and merges live bars. */

import { ApiError, messageOf } from "../../api";
import type { Series, SeriesRequest, ShownChart, Span } from "../../wire";
import { KINDS } from "../drawing/kinds";
import { isUnchanged, withLive, withNewer, withOlder } from "./joins";

const RETRY_MS = [1_000, 2_000, 4_000, 8_000, 15_000];
const PAGE_RETRY_MS = 5_000;
const NOTHING: Span = { start: Infinity, end: -Infinity };

type FeedState =
  | { kind: "loading" }
  | { kind: "ready"; series: Series }
  | { kind: "failed"; message: string; retrying: boolean };

interface FeedPorts {
  fetch(request: SeriesRequest, signal: AbortSignal): Promise<Series>;
  /** A replay has no live bars to follow. */
  follow(request: SeriesRequest | null): void;
  /** Resolves once no drag is in progress. The library drags from the last bar, which a later page would move. */
  dragEnded(): Promise<void>;
  /** A fetch has ended, and `state` says how. */
  fetched(): void;
  /** The series has gained older bars (`from` is 0) or later ones. */
  grew(series: Series, from: number): void;
}

/** Changes exactly when the view should move to the span that the server names. */
export function viewKey({
  symbol,
  simulated,
  timeframe,
  interval,
  span,
  replay,
  extended,
}: ShownChart): string {
  return JSON.stringify([symbol, simulated, timeframe, interval, span, replay === null, extended]);
}

export class SeriesFeed {
  state: FeedState = { kind: "loading" };
  private request: SeriesRequest | null = null;
  private followed: SeriesRequest | null = null;
  private view = "";
  private reach = NOTHING;
  private requests = new AbortController();
  private retry: ReturnType<typeof setTimeout> | undefined;
  private pageAfter = 0;
  private fetching = false;
  /** The latest live frame to come during a fetch, whose answer may be older than it. */
  private liveDuringFetch: Series | null = null;

  constructor(private readonly ports: FeedPorts) {}

  /** Fetches only if the bars held cannot serve `chart`, or if `again`. */
  want(chart: ShownChart, again = false): void {
    const request = requestFor(chart);
    const view = viewKey(chart);
    const changed = view !== this.view || !this.request || numbersKey(request) !== numbersKey(this.request);
    const anchors = anchorsOf(chart);
    if (!changed && !again && this.reaches(anchors)) return;

    this.reach = covering(anchors, view === this.view ? this.held() : NOTHING);
    if (changed) this.request = request;
    this.view = view;
    this.state = { kind: "loading" };
    void this.load();
  }

  /** Fetches again, and goes on showing what it has meanwhile. */
  refresh(): void {
    this.reach = this.held();
    void this.load();
  }

  live(live: Series): void {
    if (this.request?.replay !== undefined) return;
    if (this.fetching) this.liveDuringFetch = live;
    if (this.fetching || this.state.kind !== "ready") return;
    const outcome = withLive(this.state.series, live);
    if (outcome.kind === "apart") this.refresh();
    // The server's first live frame mostly repeats the bars just fetched, which need no second painting.
    else if (outcome.kind === "merged" && !isUnchanged(this.state.series, outcome.series, outcome.from))
      this.grow(outcome.series, outcome.from);
  }

  /** Fetches the next page of bars at one end of those held. */
  async page(side: "older" | "newer"): Promise<void> {
    const { state, request } = this;
    if (state.kind !== "ready" || !request || !state.series[side]) return;
    if (this.fetching || Date.now() < this.pageAfter) return;
    const { signal } = this.requests;
    const { time } = state.series;
    this.pageAfter = Infinity;
    const edge = side === "older" ? { before: time[0] } : { after: time.at(-1) };
    const page = await this.ports.fetch({ ...request, ...edge }, signal).catch(() => null);
    if (side === "newer") await this.ports.dragEnded();
    if (signal.aborted) return;
    this.pageAfter = page ? 0 : Date.now() + PAGE_RETRY_MS;
    if (!page || this.state.kind !== "ready") return;
    const held = this.state.series;
    if (side === "older") this.grow(withOlder(held, page), 0);
    else this.grow(withNewer(held, page), held.time.length);
  }

  stop(): void {
    this.requests.abort();
    clearTimeout(this.retry);
  }

  private async load(failures = 0): Promise<void> {
    if (!this.request) return;
    this.stop();
    this.requests = new AbortController();
    this.fetching = true;
    this.liveDuringFetch = null;
    const { signal } = this.requests;
    const { start, end } = this.reach;
    const reach = Number.isFinite(start) ? { reach: start, reach_ahead: end } : { reach: null };
    const state = await this.ports.fetch({ ...this.request, ...reach }, signal).then(arrival, failure);
    // An answer can be on its way when a newer request aborts it.
    if (signal.aborted) return;
    this.state = state;
    this.fetching = false;
    this.pageAfter = 0;
    if (state.kind === "failed" && state.retrying) {
      this.retry = setTimeout(() => this.load(failures + 1), RETRY_MS[failures] ?? RETRY_MS.at(-1));
    }
    this.ports.fetched();
    this.catchUp();
  }

  /** Following only now keeps the server from building live frames while the user waits for bars. */
  private catchUp(): void {
    const { liveDuringFetch, state } = this;
    const request = this.request?.replay === undefined ? this.request : null;
    if (request !== this.followed) this.ports.follow(request);
    this.followed = request;
    if (liveDuringFetch && state.kind === "ready" && liveDuringFetch.quote.as_of > state.series.quote.as_of)
      this.live(liveDuringFetch);
  }

  private grow(series: Series, from: number): void {
    this.state = { kind: "ready", series };
    this.ports.grew(series, from);
  }

  /** A line's slope is counted in bars, so it is right only if the bars reach its anchors. */
  private reaches(anchors: Span): boolean {
    const series = this.state.kind === "ready" ? this.state.series : null;
    const held = this.held();
    return (
      (anchors.start >= held.start || series?.older === false) &&
      (anchors.end <= held.end || series?.newer === false)
    );
  }

  private held(): Span {
    if (this.state.kind !== "ready") return this.reach;
    const { time } = this.state.series;
    return covering(this.reach, { start: time[0] as number, end: time.at(-1) as number });
  }
}

function arrival(series: Series): FeedState {
  if (series.time.length) return { kind: "ready", series };
  return {
    kind: "failed",
    message: `There are no ${series.interval} bars of ${series.symbol}.`,
    retrying: true,
  };
}

function failure(error: unknown): FeedState {
  const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
  return { kind: "failed", message: messageOf(error), retrying: !refused };
}

function requestFor(chart: ShownChart): SeriesRequest {
  const { symbol, timeframe, interval, span, indicators, compare, scale, extended } = chart;
  const drawings = chart.drawings.filter(({ id }) =>
    indicators.some(({ formula }) => new RegExp(`line\\("${id}[."]`).test(formula ?? "")),
  );
  return {
    symbol,
    timeframe,
    interval,
    span,
    indicators,
    compare,
    drawings,
    scale,
    extended,
    replay: chart.replay ?? undefined,
  };
}

/** What changes no number must cause no fetch: a colour, or the scale while no formula reads a line. */
function numbersKey({ indicators, scale, ...rest }: SeriesRequest): string {
  const plain = indicators?.map((indicator) => ({ ...indicator, color: undefined }));
  return JSON.stringify([rest, plain, rest.drawings?.length ? scale : null]);
}

function anchorsOf({ drawings }: ShownChart): Span {
  const times = drawings
    .flatMap((each) =>
      "points" in each && (KINDS[each.type].sloped || each.type === "ruler") ? each.points : [],
    )
    .map(({ time }) => time);
  return { start: Math.min(...times), end: Math.max(...times) };
}

function covering(one: Span, other: Span): Span {
  return { start: Math.min(one.start, other.start), end: Math.max(one.end, other.end) };
}
