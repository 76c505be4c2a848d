import "./alerts.css";
import { useSignal } from "@preact/signals";
import { Problem } from "../controls/attempt";
import { IconButton } from "../controls/IconButton";
import { count, dayOfIso, dotted } from "../format";
import { SHORTCUTS } from "../keys";
import { openDialog } from "../panels";
import { press } from "../session/tools";
import type { AlertRow } from "../wire";
import { alerts, askToNotify, permission } from "./alerts";
import { Delivery } from "./Delivery";
import { type Fired, firingsOf } from "./firings";

const STATUSES: Record<AlertRow["status"], string> = {
  armed: "Armed",
  fired: "Fired",
  expired: "Expired",
  blind: "Blind",
  paused: "Paused",
};
const FIRST_SYMBOLS = 8;

export function AlertList() {
  if (alerts.rows.value.length === 0 && !alerts.problem.value) {
    return (
      <div class="empty">
        <p>The server watches a price, a line or a formula for you, even with this page closed.</p>
        <button type="button" class="button outlined" onClick={SHORTCUTS.alert.run}>
          Create an alert
        </button>
        <Delivery />
      </div>
    );
  }
  return (
    <div class="list">
      <Problem text={alerts.problem.value} />
      <ul>
        {alerts.rows.value.map((alert) => (
          <AlertItem key={alert.id} alert={alert} />
        ))}
      </ul>
      <Delivery />
      {permission.value === "default" && (
        <button type="button" class="link notify" onClick={askToNotify}>
          Turn on browser notifications
        </button>
      )}
    </div>
  );
}

function AlertItem({ alert }: { alert: AlertRow }) {
  const { id, symbol, status, rule, fired, repeat } = alert;
  const firings = firingsOf([alert]);
  const edit = () => openDialog({ name: "alert", start: alert });
  const facts = factsOf(alert, firings);
  const causes = [...new Set(Object.values(alert.paused))];
  return (
    <li class="alert-item">
      <div class="row quiet">
        <button
          type="button"
          class={alert.unread ? "row-main alert-row unread" : "row-main alert-row"}
          title={alert.formula}
          onClick={symbol ? () => press("load_chart", { symbol }) : edit}
        >
          <span class="spacer">
            <span class="alert-words">{symbol && fired && !repeat ? fired.text : `When ${rule}`}</span>
            {symbol && fired && repeat && <small>Last: {fired.text}</small>}
            {facts && <small>{facts}</small>}
            {status === "blind" && <small>Its prices have stopped, so it cannot fire.</small>}
            {causes.length > 0 && <small>{causes.join(". ")}. Edit the alert to start it again.</small>}
          </span>
          <span class={`alert-status ${status}`}>{STATUSES[status]}</span>
        </button>
        <IconButton icon="edit" label={`Edit the alert: ${rule}`} small onClick={edit} />
        <IconButton
          icon="trash"
          label={`Delete the alert: ${rule}`}
          small
          onClick={() => press("delete_alert", { id })}
        />
      </div>
      {!symbol && firings.length > 0 && <FiredSymbols firings={firings} />}
    </li>
  );
}

function factsOf({ repeat, expires, status }: AlertRow, firings: readonly Fired[]): string {
  const times = firings.reduce((sum, firing) => sum + firing.count, 0);
  const last = expires && dayOfIso(expires);
  return dotted(
    repeat && "Repeats",
    repeat && times > 0 && (times === 1 ? "Fired once" : `Fired ${count(times)} times`),
    last && `${status === "expired" ? "Ended" : "Until"} ${last}`,
  );
}

function FiredSymbols({ firings }: { firings: readonly Fired[] }) {
  const all = useSignal(false);
  const shown = all.value ? firings : firings.slice(0, FIRST_SYMBOLS);
  return (
    <fieldset class="chips fired-symbols" aria-label="Fired for">
      {shown.map(({ symbol, text, unread, count: times }) => (
        <button
          key={symbol}
          type="button"
          class={unread ? "chip unread" : "chip"}
          title={text}
          onClick={() => press("load_chart", { symbol })}
        >
          {symbol}
          {times > 1 && ` ×${times}`}
        </button>
      ))}
      {firings.length > FIRST_SYMBOLS && (
        <button
          type="button"
          class="link"
          onClick={() => {
            all.value = !all.value;
          }}
        >
          {all.value ? "Fewer" : `All ${count(firings.length)}`}
        </button>
      )}
    </fieldset>
  );
}
