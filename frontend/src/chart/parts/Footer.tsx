import type { ComponentChildren } from "preact";
import { day } from "../../format";
import type { ShownChart } from "../../wire";
import type { Scene } from "../canvas/scene";
import type { Controller } from "../controller";

/** The chart library's licence asks for its notice and this link on the page. */
const NOTICE = "TradingView Lightweight Charts™ Copyright © 2026 TradingView, Inc.";

interface Props {
  chart: Controller;
  scale: ShownChart["scale"];
  children: ComponentChildren;
}

export function Footer({ chart, scale, children }: Props) {
  const scene = chart.scene.value;
  const log = scale === "log";
  const facts = scene ? factsOf(scene) : [];
  return (
    <footer class="chart-footer">
      {children}
      <a href="https://www.tradingview.com/" target="_blank" rel="noopener noreferrer" title={NOTICE}>
        Charts by TradingView
      </a>
      <span class="chart-facts">{facts.join(" · ")}</span>
      <button
        type="button"
        class="button"
        aria-label="Logarithmic scale"
        aria-pressed={log}
        onClick={() => chart.call("set_chart_scale", { scale: log ? "linear" : "log" })}
      >
        Log
      </button>
      <button
        type="button"
        class="button"
        title="Fit the timeframe and the prices again"
        onClick={() => chart.resetView()}
      >
        Reset view
      </button>
    </footer>
  );
}

function factsOf({ series, clock, comparing }: Scene): string[] {
  const since = clock.intraday ? clock.full(series.base.time) : day(series.base.time);
  const unit = comparing ? `% since ${since}` : series.quote.currency;
  return [unit, clock.intraday && clock.name].filter((fact) => typeof fact === "string");
}
