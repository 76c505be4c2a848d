import { percent, signed, tone } from "../../format";
import type { EvidenceRequest } from "../evidence";
import { showEvidence } from "../showing";
import { nameAxis, percentAxis } from "./axes";
import { type Area, type Key, PlotFrame, widthOf } from "./PlotFrame";

const WIDEST_PX = 56;
/** The labels of so few are set close, so that each month keeps its name. */
const ALWAYS_NAMED = 12;

export interface PlotColumn {
  name: string;
  percent: number;
  partial?: boolean;
  evidence?: EvidenceRequest;
}

interface Props {
  /** What a column's height is. */
  title: string;
  large: boolean;
  columns: readonly PlotColumn[];
}

/** A column for each period. The table beside it gives the keyboard the same figures and clicks. */
export function ColumnPlot({ title, large, columns }: Props) {
  const names = columns.map(({ name }) => name);
  const values = columns.map((column) => column.percent);
  const namePx = Math.max(...names.map(widthOf)) + (names.length > ALWAYS_NAMED ? 12 : 2);
  const keys: Key[] = [
    { label: "Up", color: "var(--up)", look: "fill" },
    { label: "Down", color: "var(--down)", look: "fill" },
  ];
  if (columns.some(({ partial }) => partial))
    keys.push({ label: "Pale: part of a period", color: "var(--muted)", look: "area" });
  return (
    <PlotFrame
      label={title}
      large={large}
      across={(widthPx) => nameAxis(names, widthPx / namePx)}
      up={(most) => percentAxis(title, values, most)}
      baseline={0}
      keys={keys}
    >
      {(area) => <Columns area={area} columns={columns} />}
    </PlotFrame>
  );
}

function Columns({ area: { x, y, top, bottom }, columns }: { area: Area; columns: readonly PlotColumn[] }) {
  const slot = x(1) - x(0);
  const width = Math.min(WIDEST_PX, slot * 0.76);
  const greatest = Math.max(...columns.map((column) => Math.abs(column.percent)));
  const figures = columns.map((column) => signed(column.percent, greatest < 1 ? 2 : greatest < 20 ? 1 : 0));
  const figuresFit = figures.every((figure) => widthOf(figure) <= slot + 3);
  return columns.map(({ name, percent: value, partial, evidence }, place) => (
    // biome-ignore lint/a11y/noStaticElementInteractions: each column is also a row of the table.
    <g
      key={name}
      class={`column ${tone(value)}${evidence ? " leads" : ""}`}
      onClick={() => evidence && showEvidence(evidence)}
    >
      <title>{`${name}: ${percent(value)}`}</title>
      <rect class="slot" x={x(place) - slot / 2} width={slot} y={top} height={bottom - top} />
      <rect
        x={x(place) - width / 2}
        width={width}
        y={Math.min(y(0), y(value))}
        height={Math.max(1, Math.abs(y(value) - y(0)))}
        opacity={partial ? 0.45 : 1}
      />
      {figuresFit && (
        <text class="figure" x={x(place)} y={y(value) + (value < 0 ? 11 : -4)} text-anchor="middle">
          {figures[place]}
        </text>
      )}
    </g>
  ));
}
