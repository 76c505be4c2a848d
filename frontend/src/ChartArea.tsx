/** Mounts the chart, and joins it to the session. */

import { alerts } from "./alerts/alerts";
import { ChartView } from "./chart";
import { cramped, openDialog } from "./layout";
import { followTable } from "./scans/scan";
import { follow, reportRendered } from "./session/connection";
import { chart, chartHandle, frame, health, live, revision, series, viewMoved } from "./session/state";
import { changeOrWarn, press } from "./session/tools";
import { theme } from "./theme";
import { TimeframeButtons } from "./topbar/Timeframes";
import type { Series } from "./wire";

export function ChartArea() {
  if (!frame.value) {
    return (
      <div class="empty" role="status">
        <span class="spinner" />
        {health.value === "connecting" ? "Opening your chart…" : "Your chart opens when the server answers."}
      </div>
    );
  }
  return (
    <ChartView
      frame={frame.value}
      revision={revision.value}
      theme={theme.value}
      live={live.value}
      alerts={alerts.rows.value}
      handle={chartHandle}
      callTool={changeOrWarn}
      onFollow={follow}
      onRendered={reportRendered}
      onSeries={takeSeries}
      onMoved={takeMoved}
      onEditIndicator={editIndicator}
      onClearMarks={clearMarks}
    >
      {!cramped.value && <TimeframeButtons />}
    </ChartView>
  );
}

function takeSeries(shown: Series | null): void {
  series.value = shown;
}

function takeMoved(moved: boolean): void {
  viewMoved.value = moved;
}

function clearMarks(): void {
  press("clear_chart", { what: "marks" });
  followTable();
}

function editIndicator(id: string): void {
  const subject = chart.value?.indicators.find((indicator) => indicator.id === id);
  if (subject) openDialog({ name: "indicator", subject });
}
