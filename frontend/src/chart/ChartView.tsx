import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AlertRow, Note, Series } from "../wire";
import { Controller, type Ports, type Shared } from "./controller";
import type { ChartFrame } from "./frames";
import { AlertPins } from "./parts/Alerts";
import { BarPicker } from "./parts/BarPicker";
import { Legend } from "./parts/Legend";
import { NotePins } from "./parts/NotePins";
import { Cover, GoBack, ToNewest, Warnings } from "./parts/Notices";

interface Props extends Ports {
  frame: ChartFrame;
  shared: Shared;
  /** The colours are read from the page's CSS variables whenever this changes. */
  theme: string;
  live: Series | null;
  alerts: readonly AlertRow[];
  notes: readonly Note[];
  /** The series is fetched again whenever this rises. */
  revision: number;
  /** Undefined for a chart that is alone on the page. */
  active: boolean | undefined;
  onMount(controller: Controller | null): void;
  /** A press anywhere on the chart, before it has any other effect. */
  onPress(): void;
  onEditIndicator(id: string): void;
  onClearMarks(): void;
  onOpenNotes(ids: string[]): void;
  /** Given while a click chooses a bar. */
  onPick?(time: number): void;
  children?: ComponentChildren;
}

/** One chart: its canvas, and all that lies over it. */
export function ChartView(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [chart, setChart] = useState<Controller | null>(null);

  useLayoutEffect(() => {
    const ports: Ports = {
      callTool: (name, args) => latest.current.callTool(name, args),
      onFollow: (request) => latest.current.onFollow(request),
      onRendered: (seq, error) => latest.current.onRendered(seq, error),
      onSeries: (series) => latest.current.onSeries(series),
      onMoved: (moved) => latest.current.onMoved(moved),
    };
    const controller = new Controller(host.current as HTMLDivElement, ports, props.shared);
    setChart(controller);
    latest.current.onMount(controller);
    return () => {
      latest.current.onMount(null);
      controller.stop();
    };
  }, []);

  const { frame, theme, live, alerts, notes, revision, active } = props;
  useLayoutEffect(() => chart?.retheme(), [chart, theme]);
  useLayoutEffect(() => chart?.show(frame), [chart, frame]);
  useLayoutEffect(() => (live ? chart?.live(live) : undefined), [live]);
  useLayoutEffect(() => chart?.refresh(), [revision]);
  useLayoutEffect(() => (active === false ? chart?.sketch.letGo() : undefined), [active]);
  useEffect(() => {
    if (chart) chart.alerts.value = alerts;
  }, [chart, alerts]);
  useEffect(() => {
    if (chart) chart.notes.value = notes;
  }, [chart, notes]);

  const { pen, hoveredId, draft } = chart?.sketch ?? {};
  const cameFrom = frame.chart_state.highlight?.came_from;
  const cursor = pen?.value ? "draw" : draft?.value ? "drag" : hoveredId?.value ? "grab" : undefined;
  return (
    <figure
      class="chart-stage"
      aria-label={`Chart ${frame.number}: ${frame.chart_state.symbol}`}
      aria-current={active}
      onPointerDownCapture={({ target }) =>
        (target as Element).closest("[data-leaves-active]") || props.onPress()
      }
    >
      <div class="chart-canvas" ref={host} data-cursor={cursor} />
      {chart && (
        <>
          {props.onPick && (
            <BarPicker chart={chart} host={host.current as HTMLElement} onPick={props.onPick} />
          )}
          <AlertPins chart={chart} />
          <NotePins chart={chart} onOpen={props.onOpenNotes} />
          <Legend chart={chart} onEditIndicator={props.onEditIndicator} onClearMarks={props.onClearMarks} />
          <ToNewest chart={chart} />
          <Warnings chart={chart} />
          <Cover chart={chart} symbol={frame.chart_state.symbol} />
          {cameFrom && <GoBack chart={chart} to={cameFrom} />}
        </>
      )}
      {props.children}
    </figure>
  );
}
