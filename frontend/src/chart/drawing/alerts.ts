/** Where each of the symbol's alerts is drawn: on its price, its drawn line or its indicator. */

import type { ShownAlert, ShownChart } from "../../wire";
import { across, clipped, type Figure, type Projection, type XY } from "../canvas/figure";
import { PRICE_PANE, type Scene } from "../canvas/scene";
import { isOverlay, titleOf } from "../canvas/studies";
import { fullText } from "../data/prices";
import { extension } from "./figures";
import type { Drawing } from "./kinds";

/** What the chart needs of a row of `list_alerts`. */
export interface AlertStatus {
  id: string;
  status: "armed" | "fired" | "blind";
  rule: string;
  fired: { time: number; price: number } | null;
}

const DASH = [6, 4];

export function alertsOn({ alerts, symbol }: ShownChart): ShownAlert[] {
  return alerts.filter((alert) => alert.symbol === symbol);
}

/** The pane that can show an alert. One on an indicator that is not on the chart has none. */
export function paneOf(alert: ShownAlert, chart: ShownChart): string | null {
  if (!alert.indicator) return PRICE_PANE;
  const shown = watched(alert, chart);
  return shown ? (isOverlay(shown) ? PRICE_PANE : shown.id) : null;
}

export function alertFigure(
  alert: ShownAlert,
  row: AlertStatus | undefined,
  drawings: readonly Drawing[],
  scene: Scene,
  projection: Projection,
): Figure {
  const { palette, series } = scene;
  const color = { armed: palette.warn, fired: palette.faint, blind: palette.down }[row?.status ?? "armed"];
  const pin = (place: XY | undefined) => (place ? { ...place, alert: alert.id } : undefined);
  const atEdge = (y: number) =>
    pin(y >= 0 && y <= projection.height ? { x: projection.width, y } : undefined);
  const onPrice = !alert.indicator || isOverlay(alert.indicator);
  const fired = onPrice && row?.fired;
  const dots = fired
    ? [{ x: projection.x(fired.time), y: projection.y(fired.price), color: palette.warn }]
    : [];

  if (alert.price !== undefined) {
    const y = projection.y(alert.price);
    const text = fullText(alert.price, onPrice ? series.quote.decimals : 2);
    const strokes = [{ ...across(projection, y), color, width: 1, dash: DASH }];
    return { strokes, dots, tags: [{ y, color, text }], pin: atEdge(y) };
  }
  const drawing = drawings.find(({ id }) => id === alert.drawing);
  if (drawing && "price" in drawing) return { dots, pin: atEdge(projection.y(drawing.price)) };
  if (drawing?.type === "trendline") {
    const [from, to] = extension(drawing, projection);
    const strokes = [{ from, to, color, width: 1.5, dash: DASH }];
    return { strokes, dots, pin: pin(clipped(from, to, projection)?.[1]) };
  }
  const [line] = Object.values(series.lines[watched(alert, scene.chart)?.id ?? ""] ?? {});
  const latest = line?.at(-1) ?? null;
  return { dots, pin: latest === null ? undefined : atEdge(projection.y(latest)) };
}

function watched({ indicator }: ShownAlert, { indicators }: ShownChart) {
  return indicator
    ? indicators.find((shown) => titleOf({ ...shown, interval: null }) === titleOf(indicator))
    : undefined;
}
