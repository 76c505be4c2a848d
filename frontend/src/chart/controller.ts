/** Joins state frames, the feed, the canvas and the user's gestures. Components only read its signals. */

import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals";
import { messageOf, post } from "../api";
import type { AlertRow, Note, Series, SeriesRequest, ShownChart, TabView } from "../wire";
import { indicatorBackdrop, priceBackdrop } from "./canvas/backdrop";
import type { Figure, Projection, XY } from "./canvas/figure";
import { PRICE_PANE } from "./canvas/indicators";
import { extentOf, lineFigures } from "./canvas/lines";
import { BarMarks, highlightMarks, shadings } from "./canvas/marks";
import { readPalette } from "./canvas/palette";
import { type Scene, sceneOf } from "./canvas/scene";
import { type PaneBox, Surface } from "./canvas/surface";
import { SeriesFeed, viewKey } from "./data/feed";
import { rowHolding } from "./data/intervals";
import { barAt, nearestRow } from "./data/timeline";
import { alertFigure, alertsOn, paneOf } from "./drawing/alerts";
import { Arrows } from "./drawing/arrows";
import { figureOf } from "./drawing/figures";
import { Gestures } from "./drawing/gestures";
import { Headroom } from "./drawing/headroom";
import type { Pen } from "./drawing/kinds";
import { noteFigures } from "./drawing/notes";
import { PointerMemory } from "./drawing/pointer";
import { type CallTool, Sketch } from "./drawing/sketch";
import type { ChartFrame } from "./frames";
import { picture } from "./picture";

/** More bars are fetched when the view comes this near to either end of those held. */
const PAGE_MARGIN_BARS = 20;
/** In less than this, the time axis leaves no room for bars. */
const LEAST_HEIGHT_PX = 60;
/** A view that has moved by less than this share of its bars still counts as its timeframe. */
const SAME_VIEW_SHARE = 0.03;

export interface Ports {
  callTool: CallTool;
  onFollow(request: SeriesRequest | null): void;
  onRendered(seq: number, error: string | null): void;
  onSeries(series: Series | null): void;
  /** Whether a pan or a zoom has taken the view off the span that was asked for. */
  onMoved(moved: boolean): void;
}

/** What all the charts of a page have in common. */
export interface Shared {
  pen: Signal<Pen | null>;
  magnet: Signal<boolean>;
  /** The bar under the pointer, on whichever chart it is. */
  crosshair: Signal<Crosshair | null>;
}

interface Crosshair {
  on: Controller;
  symbol: string;
  interval: string;
  time: number;
  price: number | null;
}

/** The bar that was chosen among those that an answer found. It shows for as long as that answer's marks do. */
export interface ChosenBar {
  symbol: string;
  title: string;
  time: number;
}

export interface ChartProblem {
  message: string;
  retrying: boolean;
}

export class Controller {
  readonly sketch: Sketch;
  readonly arrows: Arrows;
  /** Null while there is nothing true to show: the canvas is then covered. */
  readonly scene = signal<Scene | null>(null);
  readonly loading = signal(true);
  readonly problem = signal<ChartProblem | null>(null);
  readonly alerts = signal<readonly AlertRow[]>([]);
  readonly notes = signal<readonly Note[]>([]);
  readonly chosenBar = signal<ChosenBar | null>(null);
  readonly legendCorner = signal<XY>({ x: 0, y: 0 });
  /** These five are read from the canvas each time it is painted. */
  readonly panes = signal<PaneBox[]>([]);
  readonly plotWidth = signal(0);
  readonly pins = signal<NonNullable<Figure["pin"]>[]>([]);
  readonly notePins = signal<NonNullable<Figure["notePin"]>[]>([]);
  private readonly lastInView = signal(0);

  private readonly pointed = signal<number | null>(null);
  /** The bar that the legend describes: the one under the crosshair, or else the last in view. */
  readonly bar = computed(() =>
    nearestRow(this.scene.value?.series.time ?? [], this.pointed.value ?? this.lastInView.value),
  );
  /** Whether the legend, with no crosshair, describes some bar other than the newest. */
  readonly endsEarly = computed(() => this.barsAfterView() > 0);
  readonly lookingBack = computed(() => this.barsAfterView() > 1);

  private readonly surface: Surface;
  private readonly feed: SeriesFeed;
  private readonly gestures: Gestures;
  private readonly headroom = new Headroom();
  private readonly stopRedrawing: () => void;
  private readonly stopEchoing: () => void;
  private palette;
  private frame: ChartFrame | null = null;
  private reframe = true;
  /** How many bars the view spanned when it was last put on its timeframe. */
  private framedBars = 0;
  private exporting = false;

  constructor(
    private readonly host: HTMLElement,
    private readonly ports: Ports,
    private readonly shared: Shared,
  ) {
    this.palette = readPalette(host);
    this.sketch = new Sketch(ports.callTool, shared.pen, shared.magnet);
    this.surface = new Surface(host, {
      figures: (pane, scene, projection) => this.figures(pane, scene, projection),
      keptInView: (pane, scene, first, last) => this.keptInView(pane, scene, first, last),
      pointed: (position) => assign(this.pointed, position),
      pointedByUser: (position, price) => this.shareCrosshair(position, price),
      painted: () => queueMicrotask(() => this.measure()),
    });
    this.feed = new SeriesFeed({
      fetch: (request, abort) => post("/api/series", request, abort),
      follow: ports.onFollow,
      dragEnded: () => released(host),
      fetched: () => void this.present(false),
      grew: (series, from) => this.scene.value && this.paint(this.scene.value.chart, series, from),
    });
    const pane = {
      scene: () => this.scene.value,
      projection: () => this.surface.projection(),
      figures: () => this.surface.figures(),
    };
    this.gestures = new Gestures(host, pane, this.sketch);
    this.arrows = new Arrows(pane, this.sketch);
    this.stopRedrawing = effect(() => {
      const { drawings, selectedId, hoveredId, aim } = this.sketch;
      const { alerts, notes, legendCorner, chosenBar } = this;
      for (const input of [drawings, selectedId, hoveredId, aim, alerts, notes, legendCorner, chosenBar])
        input.value;
      if (this.scene.peek()) this.surface.redraw();
    });
    this.stopEchoing = effect(() => this.echoCrosshair());
  }

  get hovered(): boolean {
    return this.host.matches(":hover");
  }

  show(frame: ChartFrame): void {
    const before = this.frame;
    const chart = frame.chart_state;
    const byHand = this.sketch.editing;
    const repeated = before !== null && before.framed !== frame.framed;
    const otherInstrument =
      before?.chart_state.symbol !== chart.symbol ||
      before.chart_state.simulated !== chart.simulated ||
      (before.chart_state.replay === null) !== (chart.replay === null);
    this.frame = frame;
    this.reframe ||= repeated || !before || viewKey(before.chart_state) !== viewKey(chart);
    batch(() => {
      if (before && otherInstrument) this.cover();
      if (before && (otherInstrument || before.epoch !== frame.epoch)) this.sketch.reset();
      this.sketch.take(chart.drawings, frame.seq);
      this.feed.want(chart, repeated);
      void this.present(byHand);
    });
  }

  live(series: Series): void {
    this.feed.live(series);
  }

  refresh(): void {
    this.feed.refresh();
  }

  retheme(): void {
    this.palette = readPalette(this.host);
    const scene = this.scene.value;
    if (scene) this.paint(scene.chart, scene.series);
  }

  resetView(): void {
    if (this.scene.value) this.frameView(this.scene.value);
  }

  toNewest(): void {
    if (this.scene.value?.series.newer) this.call("zoom_chart", { direction: "reset" });
    else this.surface.toNewest();
  }

  /** For a click's tool call. A refusal has already been shown by the page, and leaves nothing to undo here. */
  call(name: string, args: Record<string, unknown>): void {
    this.ports.callTool(name, args).catch(() => null);
  }

  view(): TabView {
    const times = this.scene.value?.series.time ?? [];
    const [start, end] = this.surface.visibleRows()?.map((row) => times[row]) ?? [];
    const { point } = this.gestures.pointer;
    return {
      span: start !== undefined && end !== undefined && start < end ? { start, end } : null,
      pointer: point ?? null,
      selected: this.sketch.selected.value?.id ?? null,
    };
  }

  /** The bar nearest to a place across the plot, and where that bar's width ends. */
  barNear(x: number): { time: number; edge: number } | null {
    const [scene, projection] = [this.scene.value, this.surface.projection()];
    if (!scene || !projection || x >= projection.width) return null;
    const time = scene.series.time[nearestRow(scene.series.time, projection.position(x))] as number;
    return { time, edge: projection.x(time) + projection.spacing / 2 };
  }

  deleteSelected(): boolean {
    const selected = this.sketch.selected.value;
    if (!selected) return false;
    this.gestures.abandon();
    void this.sketch.remove(selected);
    return true;
  }

  /** Drops the gesture in hand, or else the selection. Says whether there was either. */
  cancel(): boolean {
    if (this.gestures.abandon()) return true;
    const selected = this.sketch.selected.value !== null;
    this.sketch.selectedId.value = null;
    return selected;
  }

  async png(): Promise<Blob> {
    const scene = this.scene.value;
    if (!scene) throw new Error("There is no chart to export yet.");
    const bar = nearestRow(scene.series.time, this.lastInView.value);
    return picture(scene, this.plainScreenshot(), this.host.clientWidth, this.surface.boxes(), bar);
  }

  stop(): void {
    this.stopRedrawing();
    this.stopEchoing();
    this.shareCrosshair(null, null);
    this.frame = null;
    this.scene.value = null;
    this.feed.stop();
    this.gestures.stop();
    this.surface.remove();
  }

  private barsAfterView(): number {
    const { newer, time = [] } = this.scene.value?.series ?? {};
    return newer ? Infinity : time.length - 1 - this.lastInView.value;
  }

  private shareCrosshair(position: number | null, price: number | null): void {
    const { crosshair } = this.shared;
    const series = this.scene.peek()?.series;
    const time = position === null ? undefined : series?.time[Math.round(position)];
    if (series && time !== undefined)
      crosshair.value = { on: this, symbol: series.symbol, interval: series.interval, time, price };
    else if (crosshair.peek()?.on === this) crosshair.value = null;
  }

  private echoCrosshair(): void {
    const [other, scene] = [this.shared.crosshair.value, this.scene.value];
    if (other?.on === this) return;
    this.lastInView.value; // A view that moves takes the bar with it.
    const row = other && scene ? rowHolding(scene, other.time, other.interval) : null;
    untracked(() =>
      this.surface.echo(row, other && other.symbol === scene?.series.symbol ? other.price : null),
    );
  }

  /** Paints the latest frame if its bars are here, and reports how that went. */
  private async present(byHand: boolean): Promise<void> {
    const { state } = this.feed;
    this.loading.value = state.kind === "loading";
    this.problem.value = state.kind === "failed" ? state : null;
    if (!this.frame || state.kind === "loading") return;
    const { seq, chart_state } = this.frame;
    if (state.kind === "failed") {
      this.cover();
      this.ports.onRendered(seq, state.message);
      return;
    }
    try {
      this.place(this.paint(chart_state, state.series), byHand);
      const fits = this.host.clientHeight >= LEAST_HEIGHT_PX;
      if (fits) await this.surface.painted();
      this.ports.onRendered(seq, fits ? null : "The window is too small to show the chart.");
    } catch (error) {
      if (!this.frame) return; // It was closed meanwhile.
      this.problem.value = { message: messageOf(error), retrying: false };
      this.ports.onRendered(seq, messageOf(error));
    }
  }

  private paint(chart: ShownChart, series: Series, liveFrom = 0): Scene {
    const before = this.scene.value;
    const scene = sceneOf(chart, series, this.palette, this.surface.scene);
    this.surface.show(scene, liveFrom);
    this.scene.value = scene;
    if (series !== before?.series) this.ports.onSeries(series);
    return scene;
  }

  private place(scene: Scene, byHand: boolean): void {
    const { time, shown } = scene.series;
    if (this.reframe) {
      this.reframe = false;
      const rows = this.frameView(scene);
      this.headroom.review(scene, rows, "view");
      this.lastInView.value = rows[1];
    } else {
      const rows = this.surface.visibleRows() ?? [0, barAt(time, shown.end)];
      this.headroom.review(scene, rows, byHand ? "by hand" : "state");
    }
  }

  private frameView({ series }: Scene): [number, number] {
    const rows = this.surface.frame(series.shown);
    this.framedBars = rows[1] - rows[0];
    return rows;
  }

  /** The view follows live bars, so it is judged by its width and its right edge. */
  private hasMoved({ series }: Scene, [first, last]: [number, number]): boolean {
    const widened = last - first - this.framedBars;
    const shifted = last - barAt(series.time, series.shown.end);
    return Math.max(Math.abs(widened), Math.abs(shifted)) > 1 + this.framedBars * SAME_VIEW_SHARE;
  }

  /** Without the handles of a selected line. */
  private plainScreenshot(): HTMLCanvasElement {
    this.exporting = true;
    this.surface.redraw();
    try {
      return this.surface.screenshot();
    } finally {
      this.exporting = false;
      this.surface.redraw();
    }
  }

  private cover(): void {
    this.reframe = true;
    this.gestures.abandon();
    this.gestures.pointer = new PointerMemory();
    this.scene.value = null;
    this.notePins.value = [];
    this.ports.onSeries(null);
  }

  private measure(): void {
    const rows = this.scene.value && this.surface.visibleRows();
    if (!rows || !this.scene.value) return;
    const panes = this.surface.boxes();
    const pins = panes.flatMap(({ top }, pane) =>
      this.surface.figures(pane).flatMap(({ pin }) => (pin ? { ...pin, y: pin.y + top } : [])),
    );
    batch(() => {
      assign(this.panes, panes);
      assign(this.pins, pins);
      assign(
        this.notePins,
        this.surface.figures().flatMap(({ notePin }) => notePin ?? []),
      );
      this.plotWidth.value = this.surface.projection()?.width ?? 0;
      this.lastInView.value = rows[1];
    });
    this.ports.onMoved(this.hasMoved(this.scene.value, rows));
    if (rows[0] < PAGE_MARGIN_BARS) void this.feed.page("older");
    else if (rows[1] >= this.scene.value.series.time.length - PAGE_MARGIN_BARS) void this.feed.page("newer");
  }

  private figures(pane: string, scene: Scene, projection: Projection): Figure[] {
    const { chart } = scene;
    const drawings = this.sketch.drawings.peek();
    const alerts = alertsOn(chart)
      .filter((alert) => paneOf(alert, scene) === pane)
      .map((alert) =>
        alertFigure(
          alert,
          this.alerts.peek().find(({ id }) => id === alert.id),
          drawings,
          scene,
          projection,
        ),
      );
    const marks = new BarMarks(scene, projection);
    const evidence = this.evidence(pane, scene, projection, marks);
    const indicators = scene.indicators
      .filter((indicator) => indicator.pane === pane)
      .flatMap((indicator) => [
        ...lineFigures(indicator, { scene, projection, marks }),
        ...indicatorBackdrop(indicator, scene, projection),
      ]);
    const onTop = pane === PRICE_PANE ? this.drawn(scene, projection) : [];
    const backdrop = pane === PRICE_PANE ? priceBackdrop(scene, projection) : [];
    const bells = alerts.flatMap(({ pin }) => pin ?? []);
    const notes =
      pane === PRICE_PANE && !this.exporting ? noteFigures(this.notes.peek(), bells, scene, projection) : [];
    return [...alerts, ...onTop, ...notes, ...evidence, ...indicators, ...backdrop];
  }

  private evidence(pane: string, scene: Scene, projection: Projection, marks: BarMarks): Figure[] {
    const { highlight } = scene.chart;
    if (!highlight) return [];
    const { symbol, title, time } = this.chosenBar.peek() ?? {};
    const isChosen = time !== undefined && symbol === highlight.symbol && title === highlight.title;
    const chosen = isChosen ? [{ start: time, end: time, tone: "accent" } as const] : [];
    return [
      ...(pane === PRICE_PANE ? highlightMarks(highlight, scene, projection, marks) : []),
      shadings({ ...highlight, shadings: [...highlight.shadings, ...chosen] }, scene, projection),
    ];
  }

  private drawn(scene: Scene, projection: Projection): Figure[] {
    const [selected, hovered, aim] = [
      this.sketch.selectedId.peek(),
      this.sketch.hoveredId.peek(),
      this.sketch.aim.peek(),
    ];
    const legend = this.legendCorner.peek();
    const [front, back]: [Figure[], Figure[]] = [[], []];
    for (const drawing of this.sketch.drawings.peek().toReversed()) {
      const active = !this.exporting && [selected, hovered, ""].includes(drawing.id);
      const explained = drawing.id === selected || drawing.id === scene.chart.explained;
      const inFront = explained || !drawing.id || drawing.type === "plan";
      (inFront ? front : back).push(figureOf(drawing, { scene, projection, legend, active, explained }));
    }
    const dots =
      aim && !this.exporting
        ? [{ x: projection.x(aim.time), y: projection.y(aim.price), color: scene.palette.blue, grip: 0 }]
        : [];
    return [{ dots }, ...front, ...back];
  }

  private keptInView(pane: string, scene: Scene, firstBar: number, lastBar: number): number[] {
    const lines = scene.indicators.flatMap((indicator) =>
      indicator.pane === pane ? extentOf(indicator, firstBar, lastBar) : [],
    );
    if (pane === PRICE_PANE) return [...lines, ...this.headroom.prices(scene, firstBar, lastBar)];
    const levels = alertsOn(scene.chart).flatMap((alert) =>
      paneOf(alert, scene) === pane ? (alert.price ?? []) : [],
    );
    return [...lines, ...levels];
  }
}

async function released(element: HTMLElement): Promise<void> {
  while (element.matches(":active")) await new Promise(requestAnimationFrame);
}

/** Leaves a signal alone if the new value only looks the same, so that a pan does not render components. */
function assign<T>(target: Signal<T>, value: T): void {
  if (JSON.stringify(target.peek()) !== JSON.stringify(value)) target.value = value;
}
