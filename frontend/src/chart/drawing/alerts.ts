/** Where each of the symbol's alerts is drawn: on its price, its drawn line or its indicator. */

import { sameLine } from "../../indicators/settings";
import type { AlertRow, ShownAlert, ShownChart } from "../../wire";
import { across, clipped, type Figure, type Projection, type XY } from "../canvas/figure";
import { type PlottedIndicator, PRICE_PANE } from "../canvas/indicators";
import type { Scene } from "../canvas/scene";
import { anchored, candleTime } from "../data/intervals";
import { fullText } from "../data/prices";
import { type Drawing, KINDS } from "./kinds";
import { extension, pixels, type Segment } from "./painting";
import { edgesOf } from "./shapes";

const DASH = [6, 4];
const COLORS = { armed: "warn", fired: "faint", expired: "faint", blind: "down", paused: "down" } as const;

export function alertsOn({ alerts, symbol }: ShownChart): ShownAlert[] {
  return alerts.filter((alert) => alert.symbol === symbol);
}

/** The pane that can show an alert. One on a formula, or on an indicator that is not on the chart, has none. */
export function paneOf(alert: ShownAlert, scene: Scene): string | null {
  if (alert.formula) return null;
  return alert.indicator ? (watched(alert, scene)?.pane ?? null) : PRICE_PANE;
}

export function alertFigure(
  alert: ShownAlert,
  row: AlertRow | undefined,
  drawings: readonly Drawing[],
  scene: Scene,
  projection: Projection,
): Figure {
  const { palette, series } = scene;
  const color = palette[COLORS[row?.status ?? "armed"]];
  const indicator = watched(alert, scene);
  const pin = (place: XY | undefined) => (place ? { ...place, alert: alert.id } : undefined);
  const atEdge = (y: number) =>
    pin(y >= 0 && y <= projection.height ? { x: projection.width, y } : undefined);
  const onPrice = !indicator || indicator.pane === PRICE_PANE;
  const fired = onPrice && row?.fired;
  const dots = fired
    ? [{ x: projection.x(candleTime(scene, fired.time)), y: projection.y(fired.price), color: palette.warn }]
    : [];

  if (alert.price !== undefined) {
    const y = projection.y(alert.price);
    const text = fullText(alert.price, onPrice ? series.quote.decimals : 2);
    const strokes = [{ ...across(projection, y), color, width: 1, dash: DASH }];
    return { strokes, dots, tags: [{ y, color, text }], pin: atEdge(y) };
  }
  const drawing = drawings.find(({ id }) => id === alert.drawing);
  if (drawing && "price" in drawing) return { dots, pin: atEdge(projection.y(drawing.price)) };
  if (drawing?.type === "plan") {
    const line = drawing.points[KINDS.plan.lines?.indexOf(alert.part ?? "") ?? 0];
    return { dots, pin: line && atEdge(projection.y(line.price)) };
  }
  if (drawing) {
    const lines = watchedLines(alert, drawing, scene, projection);
    const onward = lines.map((line) => extension(line, projection));
    const strokes = onward.map(([from, to]) => ({ from, to, color, width: 1.5, dash: DASH }));
    const seen = [...onward, ...lines].map((line) => clipped(...line, projection)).find(Boolean);
    return { strokes, dots, pin: pin(seen?.[1]) };
  }
  const latest = indicator?.lines[0]?.values.at(-1) ?? null;
  return { dots, pin: latest === null ? undefined : atEdge(projection.y(latest)) };
}

/** Price rises into a band by its lower edge. From inside, either edge will do. */
function watchedLines(
  { part, direction }: ShownAlert,
  drawing: Exclude<Drawing, { price: number }>,
  scene: Scene,
  projection: Projection,
): Segment[] {
  if (drawing.type !== "zone" && drawing.type !== "channel")
    return [pixels(anchored(drawing.points, scene), projection) as Segment];
  const [upper, lower] = edgesOf(drawing, scene, projection);
  const edge = part ?? (direction && (direction === "above" ? "lower" : "upper"));
  return edge ? [edge === "upper" ? upper : lower] : [upper, lower];
}

function watched({ indicator: wanted }: ShownAlert, { indicators }: Scene): PlottedIndicator | undefined {
  return wanted && indicators.find((indicator) => sameLine({ ...indicator.spec, interval: null }, wanted));
}
