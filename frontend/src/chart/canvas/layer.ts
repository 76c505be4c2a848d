/** Puts one pane's figures on the library's canvas and price axis. */

import type {
  AutoscaleInfo,
  IPrimitivePaneRenderer,
  IPrimitivePaneView,
  ISeriesPrimitive,
  ISeriesPrimitiveAxisView,
  SeriesAttachedParameter,
} from "lightweight-charts";
import { Brush } from "./brush";
import type { Figure, Projection, Tag } from "./figure";
import { type Palette, tinted } from "./palette";

const TAG_HEIGHT = 18;

interface LayerSource {
  palette(): Palette;
  projection(): Projection | null;
  figures(projection: Projection): Figure[];
  /** Plotted values that the price axis must make room for while these bars are in view. */
  keptInView(firstBar: number, lastBar: number): number[];
  painted(): void;
}

interface Placed {
  key: string;
  projection: Projection;
  figures: Figure[];
  tags: ISeriesPrimitiveAxisView[];
}

export class Layer implements ISeriesPrimitive<number> {
  private held: Placed | null = null;
  private requestUpdate: (() => void) | null = null;
  private readonly views: IPrimitivePaneView[];

  constructor(private readonly source: LayerSource) {
    const renderer: IPrimitivePaneRenderer = {
      drawBackground: (target) => this.paint(target, "behindBars"),
      draw: (target) => {
        this.paint(target, "overBars");
        source.painted();
      },
    };
    this.views = [{ renderer: () => renderer }];
  }

  get figures(): Figure[] {
    return this.placed()?.figures ?? [];
  }

  invalidate(): void {
    this.held = null;
    this.requestUpdate?.();
  }

  attached({ requestUpdate }: SeriesAttachedParameter<number>): void {
    this.requestUpdate = requestUpdate;
  }

  paneViews(): IPrimitivePaneView[] {
    return this.views;
  }

  priceAxisViews(): ISeriesPrimitiveAxisView[] {
    return this.placed()?.tags ?? [];
  }

  autoscaleInfo(firstBar: number, lastBar: number): AutoscaleInfo | null {
    const values = this.source.keptInView(firstBar, lastBar);
    return values.length
      ? { priceRange: { minValue: Math.min(...values), maxValue: Math.max(...values) } }
      : null;
  }

  /** The library asks many times a frame and on every mouse move, so figures are kept until the axes move. */
  private placed(): Placed | null {
    const projection = this.source.projection();
    if (!projection) return null;
    const { width, height, spacing } = projection;
    const key = [width, height, spacing, projection.position(0), projection.y(1), projection.y(2)].join();
    if (this.held?.key !== key) {
      const figures = this.source.figures(projection);
      const tags = legible(figures, height).map((tag) => axisView(tag, this.source.palette()));
      this.held = { key, projection, figures, tags };
    }
    return this.held;
  }

  private paint(
    target: Parameters<IPrimitivePaneRenderer["draw"]>[0],
    pass: "behindBars" | "overBars",
  ): void {
    const placed = this.placed();
    if (!placed) return;
    target.useBitmapCoordinateSpace(({ context, horizontalPixelRatio, verticalPixelRatio }) => {
      context.scale(horizontalPixelRatio, verticalPixelRatio);
      new Brush(context, placed.projection, this.source.palette(), verticalPixelRatio)[pass](placed.figures);
    });
  }
}

function axisView({ y, text, color, solid }: Tag, palette: Palette): ISeriesPrimitiveAxisView {
  const [ink, plate] = solid ? [palette.bg, color] : [palette.text, tinted(color, palette.bg, 0.3)];
  return { coordinate: () => y, text: () => text, textColor: () => ink, backColor: () => plate };
}

/**
 * The library moves colliding tags apart, which suits two or three but would push a crowd far from their lines.
 * Of the lines above and below the pane, the nearest each way is shown at the edge with an arrow.
 */
function legible(figures: Figure[], height: number): Tag[] {
  const all = figures.flatMap((figure) => figure.tags ?? []);
  const shown: Tag[] = [];
  for (const tag of all) {
    if (tag.y < 0 || tag.y > height) continue;
    const near = shown.filter((other) => Math.abs(other.y - tag.y) < TAG_HEIGHT);
    const roomy = shown.length < 8 ? near.length < 3 : near.length === 0;
    if (roomy && !near.some((other) => other.text === tag.text)) shown.push(tag);
  }
  const downward = all.toSorted((a, b) => a.y - b.y);
  const above = downward.findLast((tag) => tag.y < 0);
  const below = downward.find((tag) => tag.y > height);
  if (above) shown.push({ ...above, y: 1, text: `↑${above.text}` });
  if (below) shown.push({ ...below, y: height - 1, text: `↓${below.text}` });
  return shown;
}
