import { Icon } from "../../Icon";
import type { AlertRow } from "../../wire";
import type { Controller } from "../controller";
import { alertsOn, paneOf } from "../drawing/alerts";

const PIN_HALF_HEIGHT = 10;
const PIN_LEAST_X = 90;

/** A bell at the end of each alert's line. */
export function AlertPins({ chart }: { chart: Controller }) {
  const rows = new Map(chart.alerts.value.map((row) => [row.id, row]));
  return (
    <>
      {chart.pins.value.map(({ alert, x, y }) => {
        const row = rows.get(alert);
        const place = { left: `${Math.max(PIN_LEAST_X, x)}px`, top: `${Math.max(PIN_HALF_HEIGHT, y)}px` };
        return (
          row && (
            <div key={alert} class="alert-pin" style={place}>
              <AlertChip chart={chart} row={row} />
            </div>
          )
        );
      })}
    </>
  );
}

/** The symbol's alerts that have no line to sit on. */
export function UnpinnedAlerts({ chart }: { chart: Controller }) {
  const scene = chart.scene.value;
  const lineless = scene ? alertsOn(scene.chart).filter((alert) => paneOf(alert, scene) === null) : [];
  const rows = chart.alerts.value.filter((row) => lineless.some(({ id }) => id === row.id));
  return (
    <>
      {rows.map((row) => (
        <AlertChip key={row.id} chart={chart} row={row} />
      ))}
    </>
  );
}

function AlertChip({ chart, row: { id, status, rule } }: { chart: Controller; row: AlertRow }) {
  return (
    <div class="alert-chip" data-status={status} title={`${rule} (${status})`}>
      <Icon name="bell" size={12} />
      <span class="alert-rule">{rule}</span>
      {status !== "armed" && <b>{status}</b>}
      <button
        type="button"
        aria-label={`Delete the alert: ${rule}`}
        onClick={() => chart.call("delete_alert", { id })}
      >
        <Icon name="close" size={12} />
      </button>
    </div>
  );
}
