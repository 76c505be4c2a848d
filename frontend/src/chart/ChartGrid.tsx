import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren, Ref } from "preact";
import { useImperativeHandle, useMemo, useRef } from "preact/hooks";
import type { AlertRow, Note, Series, SeriesRequest, StateFrame, TabView } from "../wire";
import { ChartView } from "./ChartView";
import type { ChosenBar, Controller, Shared } from "./controller";
import type { CallTool } from "./drawing/sketch";
import { Frames } from "./frames";
import { ChartCorner, ChartTabs } from "./parts/Choosers";
import { Footer } from "./parts/Footer";
import { SelectionBar } from "./parts/SelectionBar";
import { Toolbar } from "./parts/Toolbar";
import "./chart.css";
import "./grid.css";

/** Of the active chart. */
export interface ChartHandle {
  /** What "here", "this line" and "these bars" mean now. */
  view(): TabView;
  /** These two say whether there was anything to act on. */
  deleteSelected(): boolean;
  cancel(): boolean;
  deselect(): void;
  /** Shades one of the bars that an answer marked. */
  choose(bar: ChosenBar): void;
  png(): Promise<Blob>;
  /** Every bar that is held, which is more than those in view. */
  series(): Series | null;
}

/** Wherever a `chart` is a number, it is counted from 1. */
interface Props {
  frame: StateFrame;
  oneAtATime: boolean;
  theme: string;
  /** Each chart's newest bars. */
  live: Record<number, Series | null>;
  alerts: readonly AlertRow[];
  notes: readonly Note[];
  revision: number;
  handle: Ref<ChartHandle>;
  callTool: CallTool;
  onSelect(chart: number): void;
  onClose(chart: number): void;
  onFollow(chart: number, request: SeriesRequest | null): void;
  onRendered(seq: number, error: string | null): void;
  onSeries(chart: number, series: Series | null): void;
  onMoved(chart: number, moved: boolean): void;
  onEditIndicator(chart: number, id: string): void;
  onClearMarks(): void;
  onOpenNotes(ids: string[]): void;
  /** Given while a click chooses a bar. */
  onPick?(chart: number, time: number): void;
  /** Controls for the start of the footer. */
  children?: ComponentChildren;
}

/** Up to four charts, inside one toolbar and one footer that serve whichever is active. */
export function ChartGrid(props: Props) {
  const { frame, oneAtATime } = props;
  const latest = useRef(props);
  latest.current = props;
  const frames = useMemo(() => new Frames((seq, error) => latest.current.onRendered(seq, error)), []);
  const shared = useMemo<Shared>(
    () => ({ pen: signal(null), magnet: signal(true), crosshair: signal(null) }),
    [],
  );
  const shown = useMemo(() => frames.take(frame, oneAtATime), [frame, oneAtATime]);
  const mounted = useSignal<Record<number, Controller | null>>({});

  const { charts, active, scale } = frame.chart_state;
  const several = charts.length > 1;
  const controllers = charts.map((_, index) => mounted.value[index + 1] ?? null);
  const chart = controllers[active - 1] ?? null;
  useImperativeHandle(props.handle, () => handleOf(chart, controllers), [
    mounted.value,
    active,
    charts.length,
  ]);

  return (
    <section
      class="chart"
      aria-label="Chart"
      aria-busy={!chart || controllers.some((each) => each?.loading.value)}
    >
      {chart && <Toolbar chart={chart} compact={oneAtATime} />}
      <div class="chart-grid" data-charts={shown.length}>
        {several && oneAtATime && <ChartTabs charts={charts} active={active} onSelect={props.onSelect} />}
        {shown.map((own) => {
          const { number } = own;
          return (
            <ChartView
              key={number}
              frame={own}
              shared={shared}
              theme={props.theme}
              live={props.live[number] ?? null}
              alerts={props.alerts}
              notes={props.notes}
              onOpenNotes={props.onOpenNotes}
              revision={props.revision}
              active={several ? number === active : undefined}
              callTool={(name, args) => props.callTool(name, several ? { ...args, chart: number } : args)}
              onMount={(controller) => {
                mounted.value = { ...mounted.peek(), [number]: controller };
                if (controller) return;
                props.onFollow(number, null);
                props.onSeries(number, null);
              }}
              onPress={() => props.onSelect(number)}
              onFollow={(request) => props.onFollow(number, request)}
              onRendered={(seq, error) => frames.rendered(number, seq, error)}
              onSeries={(series) => props.onSeries(number, series)}
              onMoved={(moved) => props.onMoved(number, moved)}
              onEditIndicator={(id) => props.onEditIndicator(number, id)}
              onClearMarks={props.onClearMarks}
              onPick={props.onPick?.bind(null, number)}
            >
              {shown.length > 1 && (
                <ChartCorner
                  number={number}
                  active={active}
                  onSelect={props.onSelect}
                  onClose={props.onClose}
                />
              )}
            </ChartView>
          );
        })}
      </div>
      {chart && <SelectionBar chart={chart} />}
      {chart && (
        <Footer chart={chart} scale={scale}>
          {props.children}
        </Footer>
      )}
    </section>
  );
}

function handleOf(chart: Controller | null, all: readonly (Controller | null)[]): ChartHandle {
  return {
    view() {
      if (all.length < 2) return chart?.view() ?? {};
      // Each chart remembers where the pointer last rested on it, but "here" is only one place.
      const pointed = all.find((each) => each?.hovered) ?? chart;
      const charts = all.map((each) => ({ ...each?.view(), ...(each !== pointed && { pointer: null }) }));
      return { ...charts[all.indexOf(chart)], charts };
    },
    deleteSelected: () => chart?.deleteSelected() ?? false,
    cancel: () => all.map((each) => each?.cancel()).includes(true),
    deselect() {
      if (chart) chart.sketch.selectedId.value = null;
    },
    choose(bar) {
      if (chart) chart.chosenBar.value = bar;
    },
    png: () => (chart as Controller).png(),
    series: () => chart?.scene.value?.series ?? null,
  };
}
