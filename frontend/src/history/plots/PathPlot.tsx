import { capitalized } from "../../format";
import type { Path } from "../../wire";
import { countAxis, percentAxis } from "./axes";
import { type Area, PlotFrame, points } from "./PlotFrame";

const TICK_PX = 36;
const [EVENTS, BASE] = ["var(--accent)", "var(--orange)"];

interface Props {
  path: Path;
  base: Path;
  /** What one bar is called, such as "day". */
  unit: string;
  large: boolean;
}

/** What followed a study's events, over what followed any bar. */
export function PathPlot({ path, base, unit, large }: Props) {
  const values = [path, base].flatMap(({ low, median, high }) => [...low, ...median, ...high]);
  const title = unit === "day" ? "Trading days later" : `${capitalized(unit)}s later`;
  return (
    <PlotFrame
      label={`The change after the events, against that after any ${unit}`}
      large={large}
      across={(widthPx) => countAxis(title, path.bars.at(-1) as number, widthPx / TICK_PX)}
      up={(most) => percentAxis("Change from the close", values, most)}
      baseline={0}
      paired
      keys={[
        { label: "After the event: median", color: EVENTS, look: "line" },
        { label: "middle half", color: EVENTS, look: "area" },
        { label: `After any ${unit}: median`, color: BASE, look: "line" },
        { label: "middle half", color: BASE, look: "dashes" },
      ]}
    >
      {(area) => (
        <>
          <polygon style={{ color: EVENTS }} points={outline(area, path)} />
          <g style={{ color: BASE }}>
            <polyline class="dashes" points={points(area, base.bars, base.low)} />
            <polyline class="dashes" points={points(area, base.bars, base.high)} />
            <polyline points={points(area, base.bars, base.median)} />
          </g>
          <polyline class="bold" style={{ color: EVENTS }} points={points(area, path.bars, path.median)} />
        </>
      )}
    </PlotFrame>
  );
}

function outline(area: Area, { bars, low, high }: Path): string {
  return `${points(area, bars, high)} ${points(area, bars.toReversed(), low.toReversed())}`;
}
