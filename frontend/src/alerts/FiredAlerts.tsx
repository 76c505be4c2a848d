import { Icon } from "../Icon";
import { reveal } from "../panels";
import { press } from "../session/tools";
import { unread } from "./alerts";

const MOST = 3;

/** The toast for alerts that have fired. It stays, in every tab, until one of them marks them read. */
export function FiredAlerts() {
  const fired = unread.value;
  if (fired.length === 0) return null;
  return (
    <section class="toast fired-alerts" role="alert" aria-label="Fired alerts">
      <Icon name="bell" size={20} />
      <ul>
        {fired.slice(0, MOST).map(({ key, symbol, text }) => (
          <li key={key}>
            <button type="button" title={`Show ${symbol}`} onClick={() => press("load_chart", { symbol })}>
              <span class="alert-words">{text}</span>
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
