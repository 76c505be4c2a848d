import type { ComponentChildren } from "preact";
import type { Clock } from "../../chart";
import { growthAxis, timeAxis } from "./axes";
import { type Area, type Key, PlotFrame, points } from "./PlotFrame";

const TICK_PX = 52;

interface GrowthLine {
  label: string;
  color: string;
  time: readonly number[];
  growth: readonly number[];
}

interface Props {
  label: string;
  large: boolean;
  clock: Clock;
  /** The first is drawn on top. */
  lines: readonly GrowthLine[];
  moreKeys?: readonly Key[];
  children?(area: Area): ComponentChildren;
}

/** What money became over time, as one line or several. */
export function GrowthPlot({ label, large, clock, lines, moreKeys = [], children }: Props) {
  const times = [...new Set(lines.flatMap(({ time }) => time))].sort((a, b) => a - b);
  const values = lines.flatMap(({ growth }) => growth);
  return (
    <PlotFrame
      label={label}
      large={large}
      across={(widthPx) => timeAxis(times, clock, widthPx / TICK_PX)}
      up={(most) => growthAxis(values, most)}
      baseline={1}
      keys={[...lines.map(({ label, color }): Key => ({ label, color, look: "line" })), ...moreKeys]}
    >
      {(area) => (
        <>
          {lines.toReversed().map(({ label, color, time, growth }) => (
            <polyline key={label} style={{ color }} points={points(area, time, growth)} />
          ))}
          {children?.(area)}
        </>
      )}
    </PlotFrame>
  );
}
