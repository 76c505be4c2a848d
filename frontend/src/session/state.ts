/** What the server and the chart last reported. Only `connection.ts` and the chart's mount write these. */

import { computed, type Signal, signal } from "@preact/signals";
import { createRef } from "preact";
import type { ChartHandle } from "../chart";
import type { About, ProgressFrame, Reply, Series, StateFrame, TabView } from "../wire";

type Health = "connecting" | "ok" | "offline" | "store_away";

export const health = signal<Health>("connecting");
/** What to do about a store that is full or damaged. */
export const storeAdvice = signal<string | null>(null);
export const about = signal<About | null>(null);
export const frame = signal<StateFrame | null>(null);
export const chart = computed(() => frame.value?.chart_state ?? null);
/** The time at which the session is held, or null for the present. */
export const replayTime = computed(() => chart.value?.replay ?? null);
export const playing = computed(() => chart.value?.playback?.playing ?? false);
/** The newest state that every chart on show has drawn. */
export const drawnSeq = signal(-1);

/** Rises whenever what was fetched earlier may be out of date: after an outage, or a change of files. */
export const revision = signal(0);
/** Rises whenever an alert fires, changes or is read. */
export const alertsVersion = signal(0);

/** How far the server has read a long list, while it does. */
export const progress = signal<ProgressFrame | null>(null);
/** The last reply that this tab saw arrive, from whichever client. */
export const newestReply = signal<Reply | null>(null);

/** By each chart's number. */
export const seriesByChart = signal<Record<number, Series | null>>({});
export const movedByChart = signal<Record<number, boolean>>({});
export const liveByChart = signal<Record<number, Series | null>>({});

export function setForChart<T>(byChart: Signal<Record<number, T>>, number: number, value: T): void {
  if (byChart.peek()[number] !== value) byChart.value = { ...byChart.peek(), [number]: value };
}

const active = computed(() => chart.value?.active ?? 1);

/** This and all that follows is of the active chart. */
export const series = computed(() => seriesByChart.value[active.value] ?? null);
/** Whether a pan or a zoom has taken this tab's view off the timeframe. */
const viewMoved = computed(() => movedByChart.value[active.value] ?? false);
const live = computed(() => liveByChart.value[active.value] ?? null);

/** The series on the chart, or null while that of a newly loaded symbol is on its way. */
export const shownSeries = computed(() =>
  series.value?.symbol === chart.value?.symbol ? series.value : null,
);

export const shownSymbol = computed(() => chart.value?.symbol);
/** The bars actually shown, which `auto` or a source without the interval asked for may decide. */
export const shownInterval = computed(() => shownSeries.value?.interval);

/** The timeframe in view: none after a pan, a zoom or a choice of dates, and MAX if the bars are too few to fill it. */
export const shownTimeframe = computed(() =>
  chart.value?.span || viewMoved.value ? undefined : (shownSeries.value ?? chart.value)?.timeframe,
);

export const quote = computed(() => {
  const fetched = shownSeries.value?.quote ?? null;
  const ticked = replayTime.value === null ? live.value?.quote : null;
  const sameFeed = fetched && ticked?.symbol === fetched.symbol && ticked.source === fetched.source;
  return sameFeed && ticked.as_of >= fetched.as_of ? ticked : fetched;
});

export const chartHandle = createRef<ChartHandle>();

export function tabView(): TabView {
  return chartHandle.current?.view() ?? { span: null, pointer: null, selected: null };
}
