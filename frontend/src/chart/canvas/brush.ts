/** Paints figures on a canvas whose units are CSS pixels. */

import {
  type Caption,
  clipped,
  type Dot,
  type Figure,
  type Fill,
  type Markers,
  type Polyline,
  type Projection,
  type Stroke,
  type XY,
} from "./figure";
import { faded, type Palette } from "./palette";

const CAPTION_HEIGHT = 16;
const CAPTION_PADDING = 5;
export const CAPTION_MOST_CHARACTERS = 60;

export class Brush {
  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly projection: Projection,
    private readonly palette: Palette,
    private readonly pixelRatio: number,
  ) {}

  behindBars(figures: readonly Figure[]): void {
    for (const { fills = [], watermark } of figures) {
      for (const fill of fills) this.fill(fill);
      if (watermark) this.watermark(watermark);
    }
    for (const { paths = [] } of figures.toReversed()) for (const path of paths) this.path(path);
  }

  /** Earlier figures are painted on top, and keep their captions where two would collide. */
  overBars(figures: readonly Figure[]): void {
    for (const { strokes = [] } of figures.toReversed()) for (const stroke of strokes) this.stroke(stroke);
    this.context.setLineDash([]);
    for (const { markers = [] } of figures) for (const each of markers) this.markers(each);
    this.captions(figures.flatMap((figure) => figure.captions ?? []));
    for (const { dots = [] } of figures) for (const dot of dots) this.dot(dot);
  }

  private sharp(length: number): number {
    return Math.round(length * this.pixelRatio) / this.pixelRatio;
  }

  private stroke({ from, to, color, width, dash }: Stroke): void {
    const [start, end] = clipped(from, to, this.projection) ?? [];
    if (!start || !end) return;
    const { context } = this;
    const level = from.y === to.y;
    const thickness = level ? this.sharp(width) : width;
    const y = (value: number) => (level ? this.sharp(value - thickness / 2) + thickness / 2 : value);
    if (level && !dash) {
      this.rectangle(
        { x: start.x, y: y(start.y) - thickness / 2 },
        { x: end.x, y: y(end.y) + thickness / 2 },
        color,
      );
      return;
    }
    context.beginPath();
    context.moveTo(start.x, y(start.y));
    context.lineTo(end.x, y(end.y));
    context.setLineDash(dash ?? []);
    context.lineWidth = thickness;
    context.strokeStyle = color;
    context.stroke();
  }

  private path({ points, color, width }: Polyline): void {
    const { context } = this;
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.lineJoin = "round";
    context.lineWidth = width;
    context.strokeStyle = color;
    context.stroke();
  }

  private markers({ shape, size, color, places }: Markers): void {
    const { context } = this;
    const half = size / 2;
    const tip = shape === "up" ? -half : half;
    context.fillStyle = color;
    for (const { x, y } of places) {
      context.beginPath();
      if (shape === "dot") context.arc(x, y, half, 0, 2 * Math.PI);
      else {
        context.moveTo(x, y + tip);
        context.lineTo(x - half, y - tip);
        context.lineTo(x + half, y - tip);
      }
      context.fill();
    }
  }

  /** Without a graphics card this is several times faster than the same shape as a path. */
  private rectangle(corner: XY, opposite: XY, color: string): void {
    const [x, y] = [this.sharp(corner.x), this.sharp(corner.y)];
    this.context.fillStyle = color;
    this.context.fillRect(x, y, this.sharp(opposite.x) - x, this.sharp(opposite.y) - y);
  }

  private fill({ corners, color }: Fill): void {
    if (corners.length === 2) {
      this.rectangle(...(corners as [XY, XY]), color);
      return;
    }
    const { context } = this;
    context.beginPath();
    for (const { x, y } of corners) context.lineTo(x, y);
    context.fillStyle = color;
    context.fill();
  }

  private captions(captions: Caption[]): void {
    const { context, projection, palette } = this;
    context.font = `500 11px ${palette.font}`;
    context.textAlign = "left";
    context.textBaseline = "middle";
    const veil = faded(palette.bg, 0.72);
    const placed: { left: number; right: number; y: number }[] = [];
    for (const { x, y, align, color, plate, text: whole } of captions) {
      if (x < 0 || x > projection.width || y < 0 || y > projection.height) continue;
      const text =
        whole.length > CAPTION_MOST_CHARACTERS ? `${whole.slice(0, CAPTION_MOST_CHARACTERS)}…` : whole;
      const width = context.measureText(text).width + 2 * CAPTION_PADDING;
      const wanted = x - width * { left: 0, center: 0.5, right: 1 }[align];
      const left = Math.round(Math.max(0, Math.min(wanted, projection.width - width)));
      const right = left + width;
      const collides = placed.some(
        (other) => Math.abs(other.y - y) < CAPTION_HEIGHT - 2 && other.left < right && left < other.right,
      );
      if (collides) continue;
      placed.push({ left, right, y });
      this.rectangle(
        { x: left, y: y - CAPTION_HEIGHT / 2 },
        { x: right, y: y + CAPTION_HEIGHT / 2 },
        plate ?? veil,
      );
      context.fillStyle = color;
      context.fillText(text, left + CAPTION_PADDING, Math.round(y) + 0.5);
    }
  }

  private dot({ x, y, color, grip }: Dot): void {
    const { context } = this;
    const handle = grip !== undefined;
    context.beginPath();
    context.arc(x, y, handle ? 4.5 : 7, 0, 2 * Math.PI);
    context.fillStyle = handle ? this.palette.bg : faded(color, 0.25);
    context.fill();
    context.lineWidth = handle ? 2 : 1.5;
    context.strokeStyle = color;
    context.stroke();
  }

  private watermark(text: string): void {
    const { context, projection, palette } = this;
    context.font = `600 ${Math.round(Math.min(56, projection.width / 11))}px ${palette.font}`;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillStyle = faded(palette.muted, 0.2);
    context.fillText(text, projection.width / 2, projection.height / 2);
  }
}
