import type { Curve, Drawdown } from "../../wire";
import { type Area, centred, widthOf } from "./PlotFrame";

const ROW_PX = 12;

/** Shades a curve's worst fall, and names its peak, trough and recovery. */
export function DrawdownMarks({ area, curve, fall }: { area: Area; curve: Curve; fall: Drawdown }) {
  const { x, y, left, right, top, bottom } = area;
  const mark = (label: string, time: number, color: string, shift: number) => {
    const at = { x: x(time), y: y(curve.growth[curve.time.indexOf(time)] as number) };
    return { label, color, at, text: { x: centred(at.x, label, left, right), y: at.y + shift } };
  };
  const peak = mark("Peak", fall.peak, "var(--text)", -8);
  const marks = [peak, mark("Trough", fall.trough, "var(--down)", 15)];
  if (fall.recovered !== null) {
    const back = mark("Recovered", fall.recovered, "var(--up)", -8);
    const crowded = back.text.x - peak.text.x < widthOf(`${peak.label} ${back.label}`) / 2;
    if (crowded) back.text.y = Math.min(back.text.y, peak.text.y) - ROW_PX;
    marks.push(back);
  }
  return (
    <>
      <rect class="fall" x={peak.at.x} width={x(fall.trough) - peak.at.x} y={top} height={bottom - top} />
      {marks.map(({ label, color, at, text }) => (
        <g key={label} style={{ color }}>
          <circle cx={at.x} cy={at.y} r={3.5} />
          <text class="note" {...text} text-anchor="middle">
            {label}
          </text>
        </g>
      ))}
    </>
  );
}
