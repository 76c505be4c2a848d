/** The chart library, kept in step with a scene. */

import {
  createChartEx,
  type IChartApiBase,
  type IPaneApi,
  type ISeriesApi,
  type Logical,
  PriceScaleMode,
  type SeriesType,
} from "lightweight-charts";
import type { Span } from "../../wire";
import { barAt, nearestRow, positionOf } from "../data/timeline";
import type { Figure, Projection } from "./figure";
import { PRICE_PANE } from "./indicators";
import { Layer } from "./layer";
import { INDICATOR_AXIS, OPTIONS, priceMargins, themed, VOLUME_MARGINS } from "./options";
import { keepShare, shareOf } from "./paneShares";
import { type PanePlan, panesOf, type SeriesPlan, type SeriesRow, VOLUME_SCALE } from "./panes";
import type { Scene } from "./scene";
import { TimeAxis } from "./timeAxis";

type LibrarySeries = ISeriesApi<SeriesType, number>;

/** As shares of the bars shown: room for the first date's label, and room after the newest bar. */
const LEFT_MARGIN = 0.02;
const RIGHT_MARGIN = 0.06;
const SEPARATOR_HEIGHT = 1;

interface SurfacePorts {
  figures(pane: string, scene: Scene, projection: Projection): Figure[];
  /** Prices, or an indicator's values, that a pane must make room for while these bars are in view. */
  keptInView(pane: string, scene: Scene, firstBar: number, lastBar: number): number[];
  /** The bar under the crosshair. */
  pointed(position: number | null): void;
  /** Not called while the crosshair only echoes another chart's. It has a price only on the price pane. */
  pointedByUser(position: number | null, price: number | null): void;
  painted(): void;
}

export interface PaneBox {
  id: string;
  top: number;
  height: number;
}

interface Pane {
  id: string;
  plotted: Map<string, LibrarySeries>;
  anchor: LibrarySeries | null;
  layer: Layer;
}

export class Surface {
  /** What is on the canvas. */
  scene: Scene | null = null;
  private readonly axis = new TimeAxis();
  private readonly chart: IChartApiBase<number>;
  private readonly panes: Pane[] = [];
  private paints = 0;
  private echoing = false;
  /** Where the user's own crosshair is, and whether it has been taken off the canvas for now. */
  private pointer: { x: number; y: number; pane: number; lifted: boolean } | null = null;

  constructor(
    private readonly host: HTMLElement,
    private readonly ports: SurfacePorts,
  ) {
    this.chart = createChartEx<number, TimeAxis>(host, this.axis, OPTIONS);
    this.chart.subscribeCrosshairMove(({ logical, point, paneIndex, sourceEvent }) => {
      if (sourceEvent) this.echoing = false;
      ports.pointed(logical ?? null);
      const price = point && paneIndex === 0 ? this.projection()?.price(point.y) : null;
      if (this.echoing) return;
      this.pointer = point ? { ...point, pane: paneIndex ?? 0, lifted: false } : null;
      ports.pointedByUser(logical ?? null, price ?? null);
    });
  }

  /** Puts the crosshair on a bar, at its close if no price is given. None is shown for a bar out of view. */
  echo(row: number | null, price: number | null): void {
    const [anchor, { scene }] = [this.panes[0]?.anchor, this];
    const range = this.chart.timeScale().getVisibleLogicalRange();
    if (
      row !== null &&
      range &&
      row >= range.from &&
      row <= range.to &&
      anchor &&
      scene &&
      this.projection()
    ) {
      const level = (price ?? (scene.series.close[row] as number)) * scene.factor;
      this.echoing = true;
      this.pointer = null;
      this.chart.setCrosshairPosition(level, scene.series.time[row] as number, anchor);
      this.ports.pointed(row);
    } else if (this.echoing) {
      this.chart.clearCrosshairPosition();
      this.echoing = false;
      this.ports.pointed(null);
    }
  }

  /** If only the bars from `liveFrom` on have changed, the rest are left alone. */
  show(scene: Scene, liveFrom = 0): void {
    const before = this.scene;
    const plans = panesOf(scene);
    if (!before || liveFrom === 0 || before.series.newer || !sameBases(before, scene)) this.liftCrosshair();
    if (before?.palette !== scene.palette) this.chart.applyOptions(themed(scene.palette));
    if (before?.clock !== scene.clock) this.changeClock(scene);
    this.scene = scene;
    if (before && liveFrom > 0 && sameBases(before, scene)) {
      // The library follows new bars, which is right for live ones and wrong for a page of later history.
      const range = before.series.newer && this.chart.timeScale().getVisibleLogicalRange();
      if (range) {
        this.arrange(plans, true);
        this.chart.timeScale().setVisibleLogicalRange(range);
      } else this.extend(before, plans, liveFrom);
    } else {
      this.arrange(plans, before?.series !== scene.series || before.palette !== scene.palette);
      const mode = scene.chart.scale === "log" ? PriceScaleMode.Logarithmic : PriceScaleMode.Normal;
      const rescaled = before?.chart.scale !== scene.chart.scale || before.factor !== scene.factor;
      const scaleMargins = priceMargins(scene, this.host);
      this.chart
        .priceScale("right")
        .applyOptions({ scaleMargins, ...(rescaled && { mode, autoScale: true }) });
      if (before && scene.ahead > before.ahead) this.makeRoomAhead(scene);
    }
    this.redraw();
  }

  /** Moves the view to a span, and lets every price axis fit its bars again. Gives the span's first and last bars. */
  frame({ start, end }: Span): [number, number] {
    const time = this.scene?.series.time ?? [];
    const from = nearestRow(time, barAt(time, start - 1) + 1);
    const last = Math.max(from, barAt(time, end));
    const margin = last === time.length - 1 ? this.roomAhead(last - from) : 0;
    const to = last + margin;
    this.chart.timeScale().setVisibleLogicalRange({ from: from - (to - from) * LEFT_MARGIN, to });
    for (const pane of this.chart.panes()) pane.priceScale("right").setAutoScale(true);
    return [from, last];
  }

  toNewest(): void {
    const { from = 0, to = 0 } = this.chart.timeScale().getVisibleLogicalRange() ?? {};
    this.chart.timeScale().scrollToPosition(this.roomAhead(to - from), false);
    this.chart.priceScale("right").setAutoScale(true);
  }

  /** Call when anything that `figures` or `keptInView` reads has changed. */
  redraw(): void {
    for (const { layer } of this.panes) layer.invalidate();
  }

  /** Resolves once what was last shown is on the canvas, and rejects if the library did not get there. */
  async painted(): Promise<void> {
    const paints = this.paints;
    this.redraw();
    // A hidden tab gets no frames, but a screenshot paints at once. Otherwise the library's frame precedes ours.
    if (document.hidden) this.chart.takeScreenshot();
    else await new Promise(requestAnimationFrame);
    if (this.paints === paints) throw new Error("The chart could not be painted.");
  }

  /** The first and last bars in view, leaving out the margin: after `frame`, those of its span. */
  visibleRows(): [number, number] | null {
    const range = this.chart.timeScale().getVisibleLogicalRange();
    if (!range || !this.scene) return null;
    const { time } = this.scene.series;
    const first = (range.from + range.to * LEFT_MARGIN) / (1 + LEFT_MARGIN);
    return [nearestRow(time, first), nearestRow(time, this.edgeBar())];
  }

  boxes(): PaneBox[] {
    let bottom = -SEPARATOR_HEIGHT;
    return this.chart.panes().map((pane, index) => {
      const top = bottom + SEPARATOR_HEIGHT;
      bottom = top + pane.getHeight();
      return { id: this.panes[index]?.id ?? PRICE_PANE, top, height: pane.getHeight() };
    });
  }

  figures(pane = 0): Figure[] {
    return this.panes[pane]?.layer.figures ?? [];
  }

  projection(pane = 0): Projection | null {
    const anchor = this.panes[pane]?.anchor;
    const timeScale = this.chart.timeScale();
    // The library places whole bar numbers only, so take its origin and spacing, and do the rest here.
    const origin = timeScale.logicalToCoordinate(0 as Logical);
    const next = timeScale.logicalToCoordinate(1 as Logical);
    if (!this.scene || !anchor || origin === null || next === null) return null;
    if (anchor.priceToCoordinate(1) === null) return null;
    const { series } = this.scene;
    const factor = pane === 0 ? this.scene.factor : 1;
    const spacing = next - origin;
    return {
      width: timeScale.width(),
      height: anchor.getPane().getHeight(),
      spacing,
      edgeBar: this.edgeBar(),
      x: (time) => origin + positionOf(series, time) * spacing,
      y: (price) => anchor.priceToCoordinate(price * factor) as number,
      position: (x) => (x - origin) / spacing,
      price: (y) => (anchor.coordinateToPrice(y) as number) / factor,
    };
  }

  screenshot(): HTMLCanvasElement {
    return this.chart.takeScreenshot();
  }

  remove(): void {
    this.pointer = null;
    this.chart.remove();
  }

  /** With a crosshair up, the library looks for what is under it halfway through renumbering bars, and throws. */
  private liftCrosshair(): void {
    if (this.pointer) this.pointer.lifted = true;
    if (this.pointer || this.echoing) this.chart.clearCrosshairPosition();
  }

  private restoreCrosshair(): void {
    const { pointer, scene } = this;
    if (!pointer?.lifted || !scene) return;
    pointer.lifted = false;
    const [anchor, projection] = [this.panes[pointer.pane]?.anchor, this.projection(pointer.pane)];
    const row = anchor && projection ? nearestRow(scene.series.time, projection.position(pointer.x)) : null;
    if (anchor && row !== null)
      this.chart.setCrosshairPosition(
        anchor.coordinateToPrice(pointer.y) as number,
        scene.series.time[row] as number,
        anchor,
      );
    this.ports.pointed(row);
    this.ports.pointedByUser(row, pointer.pane === 0 ? (projection?.price(pointer.y) ?? null) : null);
  }

  /** As the library finds it for the price's own tag. */
  private edgeBar(): number {
    return Math.ceil(this.chart.timeScale().getVisibleLogicalRange()?.to ?? 0);
  }

  private roomAhead(barsShown: number): number {
    return Math.max(1 + (this.scene?.ahead ?? 0), barsShown * RIGHT_MARGIN);
  }

  /** For a line that is drawn past the last bar, if that bar is in view. */
  private makeRoomAhead({ series, ahead }: Scene): void {
    const { from = 0, to = -1 } = this.chart.timeScale().getVisibleLogicalRange() ?? {};
    const last = series.time.length - 1;
    if (to >= last && to <= last + ahead)
      this.chart.timeScale().setVisibleLogicalRange({ from, to: last + ahead + 1 });
  }

  /** The library keeps a time's weight and label for as long as any series has a bar at it. */
  private changeClock({ clock }: Scene): void {
    this.scene = null;
    for (const { plotted } of this.panes) for (const series of plotted.values()) series.setData([]);
    this.axis.clock = clock;
    this.chart.timeScale().applyOptions({});
  }

  private arrange(plans: PanePlan[], newData: boolean): void {
    // Panes are reused by position, so from the first that differs they are built again.
    const kept = this.panes.findIndex(({ id }, index) => id !== plans[index]?.id);
    while (kept >= 0 && this.panes.length > kept) {
      for (const series of this.panes.pop()?.plotted.values() ?? []) this.chart.removeSeries(series);
      this.chart.removePane(this.panes.length);
    }
    plans.forEach((plan, index) => {
      const isNew = index === this.panes.length;
      if (isNew) this.addPane(plan.id);
      this.fill(index, plan, newData);
      if (isNew && index === 0)
        this.chart.priceScale(VOLUME_SCALE).applyOptions({ scaleMargins: VOLUME_MARGINS });
    });
  }

  private addPane(id: string): void {
    const index = this.panes.length;
    const pane = index === 0 ? this.paneApi(0) : this.chart.addPane();
    pane.setPreserveEmptyPane(true);
    let share = shareOf(id);
    pane.setStretchFactor(share);
    pane.priceScale("right").applyOptions(INDICATOR_AXIS);
    const layer = new Layer({
      palette: () => (this.scene as Scene).palette,
      projection: () => this.projection(index),
      figures: (projection) => this.ports.figures(id, this.scene as Scene, projection),
      keptInView: (firstBar, lastBar) => {
        const { scene } = this;
        const values = scene ? this.ports.keptInView(id, scene, firstBar, lastBar) : [];
        return scene && index === 0 ? values.map((price) => price * scene.factor) : values;
      },
      painted: () => {
        // Charts share what is kept, so only the one whose pane was dragged may write it.
        if (share !== pane.getStretchFactor()) keepShare(id, pane.getStretchFactor());
        share = pane.getStretchFactor();
        if (index > 0) return;
        this.paints += 1;
        this.ports.painted();
        if (this.pointer?.lifted) queueMicrotask(() => this.restoreCrosshair());
      },
    });
    this.panes.push({ id, plotted: new Map(), anchor: null, layer });
  }

  private fill(index: number, { plots, anchor }: PanePlan, newData: boolean): void {
    const pane = this.panes[index] as Pane;
    const unused = new Map(pane.plotted);
    let added = false;
    for (const plot of plots) {
      const held = pane.plotted.get(plot.key);
      const series = held ?? this.paneApi(index).addSeries(plot.definition, plot.options);
      held?.applyOptions(plot.options);
      if (newData || !held) series.setData(this.rows(plot));
      pane.plotted.set(plot.key, series);
      unused.delete(plot.key);
      added ||= !held;
    }
    const wanted = pane.plotted.get(anchor) as LibrarySeries;
    if (pane.anchor !== wanted) {
      pane.anchor?.detachPrimitive(pane.layer);
      pane.anchor = wanted;
      wanted.attachPrimitive(pane.layer);
    }
    // Removed last: with no bars at all, even for a moment, the library would lose the view.
    for (const [key, series] of unused) {
      this.chart.removeSeries(series);
      pane.plotted.delete(key);
    }
    if (added) for (const [order, { key }] of plots.entries()) pane.plotted.get(key)?.setSeriesOrder(order);
  }

  private extend(before: Scene, plans: PanePlan[], from: number): void {
    const lastHeld = before.series.time.length - 1;
    const closed = (plot: SeriesPlan | undefined) =>
      JSON.stringify(Array.from({ length: lastHeld - from }, (_, n) => plot?.row(from + n)));
    const earlier = panesOf(before);
    for (const [pane, { plots }] of plans.entries()) {
      for (const [order, plot] of plots.entries()) {
        const series = this.panes[pane]?.plotted.get(plot.key);
        // With conflation on, the library can update only the last bar. A source seldom revises others.
        if (closed(plot) !== closed(earlier[pane]?.plots[order])) series?.setData(this.rows(plot));
        else for (const row of this.rows(plot, lastHeld)) series?.update(row);
      }
    }
  }

  private rows(plot: SeriesPlan, from = 0): SeriesRow[] {
    const rows: SeriesRow[] = [];
    const count = this.scene?.series.time.length ?? 0;
    for (let index = from; index < count; index++) {
      const row = plot.row(index);
      if (row) rows.push(row);
    }
    return rows;
  }

  private paneApi(index: number): IPaneApi<number> {
    return this.chart.panes()[index] as IPaneApi<number>;
  }
}

/** When a new day moves the base of the percent axis, every plotted value changes. */
function sameBases(before: Scene, after: Scene): boolean {
  const bases = ({ factor, series }: Scene) => [factor, ...series.compare.map((other) => other.base)].join();
  return bases(before) === bases(after);
}
