/** The chart as a PNG that can be understood away from the page. */

import { dotted } from "../format";
import { faded } from "./canvas/palette";
import type { Scene } from "./canvas/scene";
import type { PaneBox } from "./canvas/surface";
import { axisUnits, readout } from "./readout";

const HEADER = 52;
const FOOTER = 24;
const MARGIN = 12;
const LINE = 19;

type Run = [text: string, color: string];

/** `plot` is the library's screenshot, and `width` its width in CSS pixels. The legend describes `bar`. */
export function picture(
  scene: Scene,
  plot: HTMLCanvasElement,
  width: number,
  panes: PaneBox[],
  bar: number,
): Promise<Blob> {
  const { chart, series, palette, clock } = scene;
  const rows = readout(scene, bar);
  const ratio = plot.width / width;
  const height = HEADER + plot.height / ratio + FOOTER;
  const canvas = Object.assign(document.createElement("canvas"), {
    width: plot.width,
    height: height * ratio,
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = palette.bg;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(plot, 0, Math.round(HEADER * ratio));
  context.scale(ratio, ratio);
  context.textBaseline = "middle";

  /** Wraps where the picture is narrow, and gives the next line's place. */
  const write = (runs: Run[], top: number, font: string) => {
    context.font = `${font} ${palette.font}`;
    let [x, y] = [MARGIN, top];
    for (const [text, color] of runs) {
      const length = context.measureText(text).width;
      if (x > MARGIN && x + length > width - 5 * MARGIN) [x, y] = [MARGIN, y + LINE];
      context.fillStyle = faded(palette.bg, 0.72);
      context.fillRect(x - 3, y - 8, length + 6, 16);
      context.fillStyle = color;
      context.fillText(text, x, y, width - 2 * MARGIN);
      x += length + 8;
    }
    return y + LINE;
  };

  const { name } = series.quote;
  write([[name === series.symbol ? name : `${series.symbol} · ${name}`, palette.text]], 18, "600 15px");
  const facts = dotted(clock.full(series.time[bar] as number), axisUnits(scene));
  const simulated: Run[] = series.source === "demo" ? [["Simulated prices", palette.warn]] : [];
  const replayed: Run[] = chart.replay === null ? [] : [["Replay", palette.warn]];
  write([...replayed, ...simulated, [facts, palette.muted]], 38, "12px");
  for (const { id, top } of panes) {
    let y = HEADER + top + 14;
    for (const { title, readings } of rows.filter((row) => row.pane === id)) {
      const values = readings.map(({ name, text, color }): Run => [name ? `${name} ${text}` : text, color]);
      y = write([[title, palette.text], ...values], y, "12px");
    }
    if (top === 0 && chart.highlight) write([[`▲ ${chart.highlight.title}`, palette.accent]], y, "12px");
  }
  write([["chartspeak · TradingView Lightweight Charts™", palette.muted]], height - FOOTER / 2, "11px");

  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture could not be made.")))),
  );
}
