import { signal, useComputed, useSignal } from "@preact/signals";
import type { ComponentChildren, Ref } from "preact";
import { useImperativeHandle, useMemo } from "preact/hooks";
import type { Series, StateFrame, TabView } from "../wire";
import { ChartView, type CommonProps } from "./ChartView";
import type { ChosenBar, Controller, Shared } from "./controller";
import { Frames } from "./frames";
import { ChartTabs } from "./parts/Choosers";
import { DrawingToolbar } from "./parts/DrawingToolbar";
import { Footer } from "./parts/Footer";
import { SelectionBar } from "./parts/SelectionBar";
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

interface Props extends CommonProps {
  frame: StateFrame;
  /** Each chart's newest bars, by its number. */
  live: Record<number, Series | null>;
  handle: Ref<ChartHandle>;
  /** Controls for the start of the footer. */
  children: ComponentChildren;
}

/** Up to four charts, inside one toolbar and one footer that serve whichever is active. */
export function ChartGrid({ frame, live, handle, children, ...common }: Props) {
  const { ports, oneAtATime } = common;
  const frames = useMemo(() => new Frames(ports.onRendered), []);
  const shared = useMemo<Shared>(
    () => ({ pen: signal(null), magnet: signal(true), crosshair: signal(null) }),
    [],
  );
  const shown = useMemo(() => frames.take(frame, oneAtATime), [frame, oneAtATime]);
  const mounted = useSignal<Record<number, Controller | null>>({});
  // Given to the attribute as a signal, so that a chart's loading does not render the grid.
  const busy = useComputed(() => Object.values(mounted.value).some((each) => each?.loading.value));

  const { charts, active, scale } = frame.chart_state;
  const several = charts.length > 1;
  const controllers = charts.map((_, index) => mounted.value[index + 1] ?? null);
  const chart = controllers[active - 1] ?? null;
  useImperativeHandle(handle, () => handleOf(chart, controllers), [mounted.value, active, charts.length]);

  return (
    <section class="chart" aria-label="Chart" aria-busy={busy}>
      {chart && <DrawingToolbar chart={chart} compact={oneAtATime} />}
      <div class="chart-grid" data-charts={shown.length}>
        {several && oneAtATime && <ChartTabs charts={charts} active={active} onSelect={ports.onSelect} />}
        {shown.map((own) => (
          <ChartView
            key={own.number}
            {...common}
            frame={own}
            frames={frames}
            shared={shared}
            mounted={mounted}
            live={live[own.number] ?? null}
            active={several ? own.number === active : undefined}
          />
        ))}
      </div>
      {chart && <SelectionBar chart={chart} />}
      {chart && (
        <Footer chart={chart} scale={scale}>
          {children}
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
