import type { ComponentChildren } from "preact";
import type { ShownChart } from "../../wire";
import type { Controller } from "../controller";
import { axisUnits } from "../readout";

/** The chart library's licence asks for its notice and this link on the page. */
export const LIBRARY_NOTICE = "TradingView Lightweight Charts™ Copyright © 2026 TradingView, Inc.";

interface Props {
  chart: Controller;
  scale: ShownChart["scale"];
  children: ComponentChildren;
}

export function Footer({ chart, scale, children }: Props) {
  const scene = chart.scene.value;
  const log = scale === "log";
  return (
    <footer class="chart-footer">
      {children}
      <a href="https://www.tradingview.com/" target="_blank" rel="noopener noreferrer" title={LIBRARY_NOTICE}>
        Charts by TradingView
      </a>
      <span class="chart-facts">{scene && axisUnits(scene)}</span>
      {scene?.clock.intraday && scene.series.timezone === "America/New_York" && (
        <button
          type="button"
          class="button"
          aria-label="Extended hours"
          title="Pre-market and after-hours bars"
          aria-pressed={scene.chart.extended}
          onClick={() => chart.call("set_extended_hours", { on: !scene.chart.extended })}
        >
          Ext
        </button>
      )}
      <button
        type="button"
        class="button"
        aria-label="Log scale"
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
