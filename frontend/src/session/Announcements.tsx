import { Icon } from "../Icon";
import { chart } from "./state";
import { press } from "./tools";

/** What was done unasked, such as following a split. It stays, in every tab, until one of them has seen it. */
export function Announcements() {
  const texts = chart.value?.announcements ?? [];
  if (texts.length === 0) return null;
  return (
    <section class="toast warning" role="status" aria-label="Changes to your chart">
      <Icon name="warning" size={20} />
      <span>{texts.join(" ")}</span>
      <button type="button" class="button outlined" onClick={() => press("dismiss_announcements")}>
        Got it
      </button>
    </section>
  );
}
