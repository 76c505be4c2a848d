/** Mounts the charts, and joins them to the session. */

import { alerts } from "./alerts/alerts";
import { ChartGrid, type PagePorts } from "./chart";
import { selectChart } from "./layouts/select";
import { pinnedNotes } from "./notes/pinned";
import { narrowWindow, openDialog, phone } from "./panels";
import { ReplayButton } from "./replay/ReplayBar";
import { pickBar, picking } from "./replay/replay";
import { sendTableOrder } from "./scans/scan";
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

const PORTS: PagePorts = {
  callTool: changeOrWarn,
  onSelect: selectChart,
  onClose: (number) => press("close_chart", { number }),
  onFollow: follow,
  onRendered: reportRendered,
  onSeries: (number, series) => setForChart(seriesByChart, number, series),
  onMoved: (number, moved) => setForChart(movedByChart, number, moved),
  onOpenNotes: (pinned) => openDialog({ name: "notes", pinned }),
  onEditIndicator(number, id) {
    const subject = chart.value?.charts[number - 1]?.indicators.find((indicator) => indicator.id === id);
    if (!subject) return;
    selectChart(number);
    openDialog({ name: "indicator", subject });
  },
  onClearMarks() {
    press("clear_chart", { what: "marks" });
    sendTableOrder();
  },
};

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
      handle={chartHandle}
      ports={PORTS}
      onPick={picking.value ? pickBar : undefined}
    >
      {!narrowWindow.value && <TimeframeButtons />}
      <ReplayButton />
    </ChartGrid>
  );
}
