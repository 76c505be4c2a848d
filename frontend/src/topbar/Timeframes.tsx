import { Menu } from "../controls/Menu";
import { Icon } from "../Icon";
import { shownTimeframe } from "../session/state";
import { press } from "../session/tools";
import { entries, TIMEFRAMES } from "./choices";

function timeframes() {
  return entries(TIMEFRAMES).map(([timeframe, label]) => ({
    timeframe,
    label,
    chosen: timeframe === shownTimeframe.value,
    run: () => press("set_chart_timeframe", { timeframe }),
  }));
}

export function TimeframeButtons() {
  return (
    <fieldset class="options timeframes" aria-label="Timeframe">
      {timeframes().map(({ timeframe, label, chosen, run }) => (
        <button
          key={timeframe}
          type="button"
          class="button"
          title={label}
          aria-pressed={chosen}
          onClick={run}
        >
          {timeframe}
        </button>
      ))}
    </fieldset>
  );
}

export function TimeframeMenu() {
  const items = timeframes();
  const shown = items.find(({ chosen }) => chosen)?.timeframe ?? "Dates";
  return (
    <Menu label="Timeframe" shows={shown} items={items}>
      {shown} <Icon name="chevron" size={14} />
    </Menu>
  );
}
