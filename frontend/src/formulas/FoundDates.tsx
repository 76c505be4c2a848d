import { useSignal } from "@preact/signals";
import { isIntraday, secondsOf, useClock } from "../chart";
import { ROW_PX, useLongList } from "../controls/longList";
import { warnOf } from "../controls/Toasts";
import { count, DAY_S, isoDay } from "../format";
import { chart, chartHandle, series } from "../session/state";
import { change } from "../session/tools";
import type { FoundBars } from "../wire";

const BARS_EACH_SIDE = 60;
const SESSION_S = 6.5 * 3_600;

interface Props {
  found: FoundBars;
  /** The arguments that found them, for marking the same bars again. */
  asked?: Record<string, unknown>;
  onChoose?(): void;
}

/** The bars on which a condition held, newest first. Each takes the chart there. */
export function FoundDates({ found, asked, onChoose }: Props) {
  const { times, symbol, timezone, interval } = found;
  const clock = useClock(timezone, interval);
  const list = useLongList(times.length, ROW_PX);
  const chosen = useSignal<number | null>(null);

  function choose(time: number) {
    chosen.value = time;
    showBar(found, asked, time).catch(warnOf);
    onChoose?.();
  }

  return (
    <div class="card found-dates" hidden={times.length === 0} {...list.scroller}>
      <ol aria-label={`Dates on ${symbol}`} {...list.body}>
        {list.indexes.map((index) => {
          const time = times.at(-1 - index) as number;
          return (
            <li key={time} class="row" {...list.row(index)}>
              <button
                type="button"
                class="row-main number"
                tabIndex={list.tabIndex(index)}
                aria-current={time === chosen.value}
                onClick={() => choose(time)}
              >
                <span class="spacer">{clock.full(time)}</span>
                <small class="muted">
                  {count(index + 1)} of {count(times.length)}
                </small>
              </button>
            </li>
          );
        })}
      </ol>
    </div>
  );
}

async function showBar(found: FoundBars, asked: Props["asked"], time: number): Promise<void> {
  const { symbol, interval, formula } = found;
  const otherBars = series.value?.interval !== interval;
  if (chart.value?.symbol !== symbol) await change("load_chart", { symbol });
  if (otherBars) await change("set_chart_interval", { interval });
  const { highlight } = (await change("set_chart_range", daysAround(found, time))).chart_state;
  if (highlight?.title !== formula || highlight.interval !== interval)
    await change("find_bars", { ...asked, formula, symbol, interval });
  chartHandle.current?.choose({ symbol, title: formula, time });
}

function daysAround({ interval, times }: FoundBars, time: number) {
  const intraday = isIntraday(interval);
  const days = Math.ceil((BARS_EACH_SIDE * secondsOf(interval) * 1.4) / (intraday ? SESSION_S : DAY_S));
  // A range that starts well before the first short bar is shown in daily ones.
  const earliest = intraday ? (times[0] as number) - 2 * DAY_S : -Infinity;
  return { start: isoDay(Math.max(earliest, time - days * DAY_S)), end: isoDay(time + days * DAY_S) };
}
