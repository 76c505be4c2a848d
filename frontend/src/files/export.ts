import { messageOf } from "../api";
import { warn } from "../controls/Toasts";
import { chartHandle } from "../session/state";
import type { Series } from "../wire";
import { barsAsCsv } from "./csv";

export function savePicture(): void {
  const bars = barsOnChart();
  if (!bars) return;
  chartHandle.current
    ?.png()
    .then((picture) => download(picture, bars, "png"))
    .catch((error) => warn(messageOf(error)));
}

export function saveBars(): void {
  const bars = barsOnChart();
  if (bars) download(new Blob([barsAsCsv(bars)], { type: "text/csv" }), bars, "csv");
}

function barsOnChart(): Series | null {
  const bars = chartHandle.current?.series() ?? null;
  if (!bars) warn("The chart has no prices to save.");
  return bars;
}

function download(content: Blob, { symbol, interval, source }: Series, extension: string): void {
  const link = document.createElement("a");
  link.download = `${symbol}_${interval}${source === "demo" ? "_simulated" : ""}.${extension}`;
  link.href = URL.createObjectURL(content);
  link.click();
  URL.revokeObjectURL(link.href);
}
