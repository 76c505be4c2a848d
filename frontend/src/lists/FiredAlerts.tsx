import { now } from "../clock";
import { day, exact, moment } from "../format";
import { Icon } from "../Icon";
import { reveal } from "../layout";
import { press } from "../session/tools";
import type { Point } from "../wire";
import { unread } from "./alerts";

const MOST = 3;
const DAY_S = 86_400;

/** The toast for alerts that have fired. It stays, in every tab, until one of them marks them read. */
export function FiredAlerts() {
  const fired = unread.value;
  if (fired.length === 0) return null;
  return (
    <section class="toast fired-alerts" role="alert" aria-label="Fired alerts">
      <Icon name="bell" size={20} />
      <ul>
        {fired.slice(0, MOST).map(({ id, symbol, rule, fired: at }) => (
          <li key={id}>
            <button type="button" title={`Show ${symbol}`} onClick={() => press("load_chart", { symbol })}>
              <strong>{rule}</strong>
              {at && <small>{firedAt(at)}</small>}
            </button>
          </li>
        ))}
        {fired.length > MOST && (
          <li>
            <button type="button" class="link" onClick={() => reveal("alerts")}>
              and {fired.length - MOST} more
            </button>
          </li>
        )}
      </ul>
      <button type="button" class="button outlined" onClick={() => press("mark_alerts_read")}>
        Mark read
      </button>
    </section>
  );
}

export function firedAt({ time, price }: Point): string {
  // A daily bar's time is midnight UTC of its date, which in the reader's zone can be the day before.
  return `Fired at ${exact(price)} · ${time % DAY_S === 0 ? day(time) : moment(time, now.value)}`;
}
