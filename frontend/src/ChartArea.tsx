/** Mounts the charts, and joins them to the session. */

import { alerts } from "./alerts/alerts";
import { ChartGrid } from "./chart";
import { cramped, openDialog, phone } from "./layout";
import { selectChart } from "./layouts/select";
import { pinnedNotes } from "./notes/pinned";
import { ReplayButton } from "./replay/ReplayBar";
import { pickBar, picking } from "./replay/replay";
import { followTable } from "./scans/scan";
import { follow, reportRendered } from "./session/connection";
import {
  chart,
  chartHandle,
  frame,
  health,
  liveByChart,
  movedByChart,
  revision,
  seriesByChart,
  setForChart,
} from "./session/state";
import { changeOrWarn, press } from "./session/tools";
import { theme } from "./theme";
import { TimeframeButtons } from "./topbar/Timeframes";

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
    <ChartGrid
      frame={frame.value}
      oneAtATime={phone.value}
      revision={revision.value}
      theme={theme.value}
      live={liveByChart.value}
      alerts={alerts.rows.value}
      notes={pinnedNotes.rows.value}
      onOpenNotes={(pinned) => openDialog({ name: "notes", pinned })}
      handle={chartHandle}
      callTool={changeOrWarn}
      onSelect={selectChart}
      onClose={(number) => press("close_chart", { number })}
      onFollow={follow}
      onRendered={reportRendered}
      onSeries={(number, series) => setForChart(seriesByChart, number, series)}
      onMoved={(number, moved) => setForChart(movedByChart, number, moved)}
      onEditIndicator={editIndicator}
      onClearMarks={clearMarks}
      onPick={picking.value ? pickBar : undefined}
    >
      {!cramped.value && <TimeframeButtons />}
      <ReplayButton />
    </ChartGrid>
  );
}

function clearMarks(): void {
  press("clear_chart", { what: "marks" });
  followTable();
}

function editIndicator(number: number, id: string): void {
  const subject = chart.value?.charts[number - 1]?.indicators.find((indicator) => indicator.id === id);
  if (!subject) return;
  selectChart(number);
  openDialog({ name: "indicator", subject });
}
