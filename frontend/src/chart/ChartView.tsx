import type { Signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AlertRow, Note, Series, SeriesRequest } from "../wire";
import { Controller, type Ports, type Shared } from "./controller";
import type { CallTool } from "./drawing/sketch";
import type { ChartFrame, Frames } from "./frames";
import { AlertPins } from "./parts/Alerts";
import { BarPicker } from "./parts/BarPicker";
import { ChartCorner } from "./parts/Choosers";
import { Legend } from "./parts/Legend";
import { NotePins } from "./parts/NotePins";
import { Cover, GoBack, ToNewest, Warnings } from "./parts/Notices";

/** What the charts ask of the page. Wherever a `chart` is a number, it is counted from 1. */
export interface PagePorts {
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
}

/** What is the same for every chart. */
export interface CommonProps {
  ports: PagePorts;
  /** The colours are read from the page's CSS variables whenever this changes. */
  theme: string;
  alerts: readonly AlertRow[];
  notes: readonly Note[];
  /** The series is fetched again whenever this rises. */
  revision: number;
  oneAtATime: boolean;
  /** Given while a click chooses a bar. */
  onPick?(chart: number, time: number): void;
}

/** Each keeps its identity until it changes, so that news for one chart does not render the others. */
interface Props extends CommonProps {
  frame: ChartFrame;
  frames: Frames;
  shared: Shared;
  mounted: Signal<Record<number, Controller | null>>;
  live: Series | null;
  /** Undefined for a chart that is alone on the page. */
  active: boolean | undefined;
}

/** One chart: its canvas, and all that lies over it. */
export function ChartView(props: Props) {
  const { frame, frames, mounted, ports, theme, live, alerts, notes, revision, active, onPick } = props;
  const { number } = frame;
  const host = useRef<HTMLDivElement>(null);
  const alone = useRef(true);
  alone.current = active === undefined;
  const [chart, setChart] = useState<Controller | null>(null);

  useLayoutEffect(() => {
    const own: Ports = {
      callTool: (name, args) => ports.callTool(name, alone.current ? args : { ...args, chart: number }),
      onFollow: (request) => ports.onFollow(number, request),
      onRendered: (seq, error) => frames.rendered(number, seq, error),
      onSeries: (series) => ports.onSeries(number, series),
      onMoved: (moved) => ports.onMoved(number, moved),
    };
    const controller = new Controller(host.current as HTMLDivElement, own, props.shared);
    setChart(controller);
    mounted.value = { ...mounted.peek(), [number]: controller };
    return () => {
      mounted.value = { ...mounted.peek(), [number]: null };
      own.onFollow(null);
      own.onSeries(null);
      controller.stop();
    };
  }, []);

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
      aria-label={`Chart ${number}: ${frame.chart_state.symbol}`}
      aria-current={active}
      onPointerDownCapture={({ target }) =>
        (target as Element).closest("[data-leaves-active]") || ports.onSelect(number)
      }
    >
      <div class="chart-canvas" ref={host} data-cursor={cursor} />
      {chart && (
        <>
          {onPick && (
            <BarPicker
              chart={chart}
              host={host.current as HTMLElement}
              onPick={(time) => onPick(number, time)}
            />
          )}
          <AlertPins chart={chart} />
          <NotePins chart={chart} onOpen={ports.onOpenNotes} />
          <Legend
            chart={chart}
            onEditIndicator={(id) => ports.onEditIndicator(number, id)}
            onClearMarks={ports.onClearMarks}
          />
          <ToNewest chart={chart} />
          <Warnings chart={chart} />
          <Cover chart={chart} symbol={frame.chart_state.symbol} />
          {cameFrom && <GoBack chart={chart} to={cameFrom} />}
        </>
      )}
      {active !== undefined && !props.oneAtATime && (
        <ChartCorner number={number} active={active} onSelect={ports.onSelect} onClose={ports.onClose} />
      )}
    </figure>
  );
}
