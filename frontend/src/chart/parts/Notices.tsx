import { useEffect, useState } from "preact/hooks";
import { day } from "../../format";
import { Icon } from "../../Icon";
import type { View } from "../../wire";
import type { Controller } from "../controller";

const SLOW_MS = 300;

/** Hides the canvas whenever what is on it is not the chart that was asked for. */
export function Cover({ chart, symbol }: { chart: Controller; symbol: string }) {
  const problem = chart.problem.value;
  if (problem) {
    return (
      <div class="chart-cover">
        <div class="chart-problem" role="alert">
          <Icon name="warning" size={28} />
          <h2>{symbol} cannot be shown</h2>
          <p>{problem.message}</p>
          {problem.retrying && (
            <p class="chart-retrying">
              <span class="spinner" /> The chart will appear as soon as there are prices.
            </p>
          )}
          <button type="button" class="button outlined" onClick={() => chart.refresh()}>
            Try again now
          </button>
        </div>
      </div>
    );
  }
  if (chart.scene.value && !chart.loading.value) return null;
  return (
    <div class={chart.scene.value ? "chart-cover see-through" : "chart-cover"}>
      <Loading symbol={symbol} />
    </div>
  );
}

/** Most loads end before this shows, so no frames go to a spinner that would only blink. */
function Loading({ symbol }: { symbol: string }) {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), SLOW_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!slow) return null;
  return (
    <p class="chart-loading" role="status">
      <span class="spinner" /> Loading {symbol}
    </p>
  );
}

export function Warnings({ chart }: { chart: Controller }) {
  const [dismissed, setDismissed] = useState<string[]>([]);
  const series = chart.scene.value?.series;
  const key = (warning: string) => `${series?.symbol} ${warning}`;
  const inLegend = Object.values(series?.plots ?? {}).map(({ problem }) => problem);
  const warnings =
    series?.warnings.filter((warning) => !dismissed.includes(key(warning)) && !inLegend.includes(warning)) ??
    [];
  const jumps = series?.jumps.filter(({ text }) => !dismissed.includes(key(text))) ?? [];
  const texts = [...warnings, ...jumps.map(({ text }) => text)];
  if (!texts.length) return null;
  return (
    <div class="chart-warnings" role="status">
      <Icon name="warning" size={16} />
      <div>
        {warnings.map((warning) => (
          <p key={warning}>{warning}</p>
        ))}
        {jumps.map(({ day, text }) => (
          <p key={day}>
            {text}{" "}
            <button
              type="button"
              class="link"
              onClick={() => chart.call("adjust_for_split", { symbol: series?.symbol, day })}
            >
              Adjust for the split
            </button>
          </p>
        ))}
      </div>
      <button
        type="button"
        aria-label="Dismiss the warning"
        onClick={() => setDismissed([...dismissed, ...texts.map(key)])}
      >
        <Icon name="close" size={14} />
      </button>
    </div>
  );
}

export function ToNewest({ chart }: { chart: Controller }) {
  if (!chart.lookingBack.value) return null;
  return (
    <button
      type="button"
      class="icon-button chart-newest"
      style={{ left: `${chart.plotWidth.value}px` }}
      aria-label="Scroll to the newest bar"
      title="Scroll to the newest bar"
      onClick={() => chart.toNewest()}
    >
      <Icon name="newest" size={14} />
    </button>
  );
}

/** While an answer or a card's row has moved the chart. */
export function GoBack({ chart, to: { symbol, timeframe, span } }: { chart: Controller; to: View }) {
  return (
    <button type="button" class="chart-back" onClick={() => chart.call("go_back", {})}>
      <Icon name="previous" size={14} />
      <span class="clipped">
        Back to {symbol}, {span ? `${day(span.start)} to ${day(span.end)}` : timeframe}
      </span>
    </button>
  );
}
