import { Problem } from "../controls/attempt";
import { IconButton } from "../controls/IconButton";
import { SHORTCUTS } from "../keys";
import { press } from "../session/tools";
import type { AlertRow } from "../wire";
import { alerts, askToNotify, permission } from "./alerts";

const STATUSES: Record<AlertRow["status"], string> = { armed: "Armed", fired: "Fired", blind: "Blind" };

export function AlertList() {
  if (alerts.rows.value.length === 0 && !alerts.problem.value) {
    return (
      <div class="empty">
        <p>The server watches a price, an indicator or a line for you, even with this page closed.</p>
        <button type="button" class="button outlined" onClick={SHORTCUTS.alert.run}>
          Create an alert
        </button>
      </div>
    );
  }
  return (
    <>
      <Problem text={alerts.problem.value} />
      <ul>
        {alerts.rows.value.map((alert) => (
          <li key={alert.id} class="row quiet">
            <button
              type="button"
              class={alert.unread ? "row-main alert-row unread" : "row-main alert-row"}
              onClick={() => press("load_chart", { symbol: alert.symbol })}
            >
              <span class="spacer">
                {alert.fired?.text ?? `When ${alert.rule}`}
                {alert.status === "blind" && <small>Its prices have stopped, so it cannot fire.</small>}
              </span>
              <span class={`alert-status ${alert.status}`}>{STATUSES[alert.status]}</span>
            </button>
            <IconButton
              icon="trash"
              label={`Delete the alert: ${alert.rule}`}
              small
              onClick={() => press("delete_alert", { id: alert.id })}
            />
          </li>
        ))}
      </ul>
      {permission.value === "default" && (
        <button type="button" class="link notify" onClick={askToNotify}>
          Turn on browser notifications
        </button>
      )}
    </>
  );
}
