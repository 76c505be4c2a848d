import type { ComponentChildren, Ref } from "preact";
import { useEffect, useImperativeHandle, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AlertRow, Series, StateFrame, TabView } from "../wire";
import { type ChosenBar, Controller, type Ports } from "./controller";
import { AlertPins } from "./parts/Alerts";
import { Footer } from "./parts/Footer";
import { Legend } from "./parts/Legend";
import { Cover, GoBack, ToNewest, Warnings } from "./parts/Notices";
import { SelectionBar } from "./parts/SelectionBar";
import { Toolbar } from "./parts/Toolbar";
import "./chart.css";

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

interface Props extends Ports {
  frame: StateFrame;
  /** The colours are read from the page's CSS variables whenever this changes. */
  theme: string;
  live: Series | null;
  alerts: readonly AlertRow[];
  /** The series is fetched again whenever this rises. */
  revision?: number;
  onEditIndicator(id: string): void;
  onClearMarks(): void;
  handle: Ref<ChartHandle>;
  /** Controls for the start of the footer. */
  children?: ComponentChildren;
}

export function ChartView(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [chart, setChart] = useState<Controller | null>(null);

  useLayoutEffect(() => {
    const controller = new Controller(host.current as HTMLDivElement, {
      callTool: (name, args) => latest.current.callTool(name, args),
      onFollow: (request) => latest.current.onFollow(request),
      onRendered: (seq, error) => latest.current.onRendered(seq, error),
      onSeries: (series) => latest.current.onSeries(series),
      onMoved: (moved) => latest.current.onMoved(moved),
    });
    setChart(controller);
    return () => controller.stop();
  }, []);

  const { frame, theme, live, alerts, revision } = props;
  useLayoutEffect(() => chart?.retheme(), [chart, theme]);
  useLayoutEffect(() => chart?.show(frame), [chart, frame]);
  useLayoutEffect(() => (live ? chart?.live(live) : undefined), [live]);
  useLayoutEffect(() => chart?.refresh(), [revision]);
  useEffect(() => {
    if (chart) chart.alerts.value = alerts;
  }, [chart, alerts]);
  useImperativeHandle(
    props.handle,
    () => ({
      view: () => chart?.view() ?? {},
      deleteSelected: () => chart?.deleteSelected() ?? false,
      cancel: () => chart?.cancel() ?? false,
      deselect() {
        if (chart) chart.sketch.selectedId.value = null;
      },
      choose(bar) {
        if (chart) chart.chosenBar.value = bar;
      },
      png: () => (chart as Controller).png(),
      series: () => chart?.scene.value?.series ?? null,
    }),
    [chart],
  );

  const { pen, hoveredId, draft } = chart?.sketch ?? {};
  const cameFrom = frame.chart_state.highlight?.came_from;
  const cursor = pen?.value ? "draw" : draft?.value ? "drag" : hoveredId?.value ? "grab" : undefined;
  return (
    <section class="chart" aria-label="Chart" aria-busy={chart?.loading.value ?? true}>
      {chart && <Toolbar chart={chart} />}
      <div class="chart-stage">
        <div class="chart-canvas" ref={host} data-cursor={cursor} />
        {chart && (
          <>
            <AlertPins chart={chart} />
            <Legend chart={chart} onEditIndicator={props.onEditIndicator} onClearMarks={props.onClearMarks} />
            <ToNewest chart={chart} />
            <Warnings chart={chart} />
            <Cover chart={chart} symbol={frame.chart_state.symbol} />
            {cameFrom && <GoBack chart={chart} to={cameFrom} />}
          </>
        )}
      </div>
      {chart && <SelectionBar chart={chart} />}
      {chart && (
        <Footer chart={chart} scale={frame.chart_state.scale}>
          {props.children}
        </Footer>
      )}
    </section>
  );
}
