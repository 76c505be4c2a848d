/** Where each of the symbol's alerts is drawn: on its price, its drawn line or its indicator. */

import { sameLine } from "../../indicators/settings";
import type { AlertRow, ShownAlert, ShownChart } from "../../wire";
import { across, clipped, type Figure, type Projection, type XY } from "../canvas/figure";
import type { Scene } from "../canvas/scene";
import { PRICE_PANE, type Study } from "../canvas/studies";
import { candleTime } from "../data/intervals";
import { fullText } from "../data/prices";
import { extension } from "./figures";
import type { Drawing } from "./kinds";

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
  const study = watched(alert, scene);
  const pin = (place: XY | undefined) => (place ? { ...place, alert: alert.id } : undefined);
  const atEdge = (y: number) =>
    pin(y >= 0 && y <= projection.height ? { x: projection.width, y } : undefined);
  const onPrice = !study || study.pane === PRICE_PANE;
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
  if (drawing?.type === "trendline") {
    const [from, to] = extension(drawing, projection);
    const strokes = [{ from, to, color, width: 1.5, dash: DASH }];
    return { strokes, dots, pin: pin(clipped(from, to, projection)?.[1]) };
  }
  const latest = study?.lines[0]?.values.at(-1) ?? null;
  return { dots, pin: latest === null ? undefined : atEdge(projection.y(latest)) };
}

function watched({ indicator }: ShownAlert, { studies }: Scene): Study | undefined {
  return indicator && studies.find((study) => sameLine({ ...study.indicator, interval: null }, indicator));
}
