import { get } from "../api";
import { warn, warnOf } from "../controls/Toasts";
import { sessionId } from "../session/id";
import { chartHandle } from "../session/state";
import type { Series } from "../wire";
import { type Bars, barsAsCsv } from "./csv";

export function savePicture(): void {
  const bars = barsOnChart();
  if (!bars) return;
  chartHandle.current
    ?.png()
    .then((picture) => download(picture, `${nameOf(bars)}.png`))
    .catch(warnOf);
}

/** The whole history at the chart's interval, of which the chart holds only a part. */
export function saveBars(): void {
  const shown = barsOnChart();
  if (!shown) return;
  const query = new URLSearchParams({ symbol: shown.symbol, interval: shown.interval, timeframe: "MAX" });
  get<Bars>(`/api/bars?${query}&session=${sessionId}`)
    .then((bars) => download(new Blob([barsAsCsv(bars)], { type: "text/csv" }), `${nameOf(shown)}.csv`))
    .catch(warnOf);
}

function barsOnChart(): Series | null {
  const bars = chartHandle.current?.series() ?? null;
  if (!bars) warn("The chart has no prices to save.");
  return bars;
}

/** Without the mark at its start, Excel misreads names with accents. */
export function saveCsv(csv: string, name: string): void {
  download(new Blob(["\uFEFF", csv], { type: "text/csv" }), `${name}.csv`);
}

function nameOf({ symbol, interval, source }: Series): string {
  return `${symbol}_${interval}${source === "demo" ? "_simulated" : ""}`;
}

function download(content: Blob, fileName: string): void {
  const link = document.createElement("a");
  link.download = fileName;
  link.href = URL.createObjectURL(content);
  link.click();
  URL.revokeObjectURL(link.href);
}
