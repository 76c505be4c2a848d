/** Where alerts are sent, whether that works, and the scans and briefs that are sent the same way. */

import { IconButton } from "../controls/IconButton";
import { Icon } from "../Icon";
import { say } from "../session/connection";
import { refreshed } from "../session/refresh";
import { alertsVersion, health } from "../session/state";
import { press, read } from "../session/tools";
import type { Notifications } from "../wire";

/** Another session's alert may be the one that finds the route failing. */
const REFRESH_MS = 300_000;

export const notifications = refreshed(
  () => String(alertsVersion.value),
  async () => [await read<Notifications>("get_notifications")],
  () => REFRESH_MS,
);

function TestButton({ look }: { look: string }) {
  return (
    <button type="button" class={look} onClick={() => say("Send a test alert")}>
      Send a test alert
    </button>
  );
}

export function Delivery() {
  const state = notifications.rows.value[0];
  if (!state || (!state.route && state.schedules.length === 0)) return null;
  return (
    <section class="delivery" aria-label="Notifications">
      <ul>
        {state.schedules.map(({ id, text }) => (
          <li key={id} class="row quiet">
            <span class="spacer alert-words">{text}</span>
            <IconButton
              icon="trash"
              label={`Stop sending: ${text}`}
              small
              onClick={() => press("delete_schedule", { id })}
            />
          </li>
        ))}
      </ul>
      {state.route && (
        <p class="muted">
          Alerts also go to {state.route}. <TestButton look="link" />
        </p>
      )}
    </section>
  );
}

export function DeliveryProblem() {
  const problem = notifications.rows.value[0]?.problem;
  if (!problem || health.value !== "ok") return null;
  return (
    <div class="outage" role="alert">
      <Icon name="warning" size={16} />
      <p>{problem}</p>
      <TestButton look="button" />
    </div>
  );
}
