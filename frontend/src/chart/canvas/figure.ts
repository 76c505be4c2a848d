/** Shapes in a pane's pixels. Painting and hit-testing both read them, so what is seen is what is grabbed. */

export interface XY {
  x: number;
  y: number;
}

/** Between a pane's pixels and times and prices. */
export interface Projection {
  width: number;
  height: number;
  /** Pixels from one bar to the next. */
  spacing: number;
  /** The bar at the right edge, whose values the axes and the legend show. It may lie past the newest. */
  edgeBar: number;
  x(time: number): number;
  y(price: number): number;
  /** The fractional bar number. */
  position(x: number): number;
  price(y: number): number;
}

/** What a drag moves: one of a drawing's points, or all of it. */
export type Grip = number | "whole";

export interface Stroke {
  from: XY;
  to: XY;
  color: string;
  width: number;
  dash?: number[];
  grip?: Grip;
}

/** A line through many points, behind the bars. */
export interface Polyline {
  points: XY[];
  color: string;
  width: number;
}

/** The same small shape at many places. `up` and `down` are arrowheads. */
export interface Markers {
  shape: "dot" | "up" | "down";
  size: number;
  color: string;
  places: XY[];
}

/** A shaded polygon behind the bars. Two corners are those of a rectangle. */
export interface Fill {
  corners: XY[];
  color: string;
}

export interface Caption extends XY {
  text: string;
  color: string;
  align: "left" | "center" | "right";
  /** Set on a plate of this colour. */
  plate?: string;
}

/** A label on the price axis. */
export interface Tag {
  y: number;
  text: string;
  color: string;
  /** A line's own value. The rest are only tinted, so that a support is never mistaken for the last price. */
  solid?: boolean;
}

export interface Dot extends XY {
  color: string;
  /** With a grip it is a handle; without, a mark on a bar. */
  grip?: Grip;
}

export interface Figure {
  id?: string;
  strokes?: Stroke[];
  paths?: Polyline[];
  markers?: Markers[];
  fills?: Fill[];
  captions?: Caption[];
  tags?: Tag[];
  dots?: Dot[];
  watermark?: string;
  /** Where an alert's controls go. */
  pin?: XY & { alert: string };
  /** Where the button that opens these notes goes. */
  notePin?: XY & { ids: string[] };
}

export interface Hit {
  id: string;
  grip: Grip;
}

export function across({ width }: Projection, y: number, left = 0): Pick<Stroke, "from" | "to"> {
  return { from: { x: left, y }, to: { x: width, y } };
}

export function box(left: number, right: number, y1: number, y2: number, color: string): Fill {
  const corners = [
    { x: left, y: y1 },
    { x: right, y: y2 },
  ];
  return { corners, color };
}

/** The part of a segment within a pane, or null. Dashing a line that runs a million pixels off it would stall. */
export function clipped(from: XY, to: XY, { width, height }: Projection): [XY, XY] | null {
  let [enter, leave] = [0, 1];
  for (const [start, run, size] of [
    [from.x, to.x - from.x, width],
    [from.y, to.y - from.y, height],
  ] as const) {
    if (run === 0) {
      if (start < 0 || start > size) return null;
    } else {
      const [near, far] = [-start / run, (size - start) / run];
      enter = Math.max(enter, Math.min(near, far));
      leave = Math.min(leave, Math.max(near, far));
    }
  }
  return enter <= leave ? [along(from, to, enter), along(from, to, leave)] : null;
}

export function along(from: XY, to: XY, share: number): XY {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

export function distance(a: XY, b: XY): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function distanceToStroke(point: XY, { from, to }: Stroke): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  return distance(point, along(from, to, Math.max(0, Math.min(1, share))));
}

/** The nearest handle within reach, or else the nearest line. Earlier figures win a tie. */
export function hit(figures: readonly Figure[], point: XY, reach: number): Hit | null {
  const nearest = <T extends { grip?: Grip }>(
    parts: (figure: Figure) => T[] | undefined,
    gap: (part: T) => number,
  ) => {
    let best: Hit | null = null;
    let least = reach;
    for (const figure of figures) {
      for (const part of parts(figure) ?? []) {
        if (figure.id === undefined || part.grip === undefined || gap(part) >= least) continue;
        best = { id: figure.id, grip: part.grip };
        least = gap(part);
      }
    }
    return best;
  };
  const HANDLE_RADIUS = 4;
  return (
    nearest(
      (figure) => figure.dots,
      (dot) => distance(point, dot) - HANDLE_RADIUS,
    ) ??
    nearest(
      (figure) => figure.strokes,
      (stroke) => distanceToStroke(point, stroke),
    )
  );
}
