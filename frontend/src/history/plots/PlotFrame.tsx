/** The frame of a card's picture: its axes and its legend. It is drawn in pixels, so its text never shrinks. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Axis } from "./axes";

const CHARACTER_PX = 6.4;
const TOP_PX = 22;
const RIGHT_PX = 8;
const LINE_PX = 17;

export interface Key {
  label: string;
  color: string;
  look: "line" | "dashes" | "area" | "fill";
}

export interface Area {
  x(value: number): number;
  y(value: number): number;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

interface Props {
  label: string;
  large: boolean;
  /** Each is told the room that it has. */
  across(widthPx: number): Axis;
  up(mostTicks: number): Axis;
  /** The value that means no change. */
  baseline: number;
  keys: readonly Key[];
  /** The keys go two to a line. */
  paired?: boolean;
  children(area: Area): ComponentChildren;
}

export function PlotFrame(props: Props) {
  const element = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const figure = element.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(figure.clientWidth));
    observer.observe(figure);
    return () => observer.disconnect();
  }, []);
  const height = props.large ? 270 : 180;
  return (
    <figure ref={element} class="plot number">
      <svg role="img" aria-label={props.label} width="100%" height={height}>
        {width > 0 && <PlotBody {...props} width={width} height={height} />}
      </svg>
      <figcaption class={props.paired ? "plot-keys paired" : "plot-keys"}>
        {props.keys.map(({ label, color, look }) => (
          <span key={label + color}>
            <i class={look} style={{ color }} /> {label}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

function PlotBody({
  width,
  height,
  large,
  across,
  up,
  baseline,
  children,
}: Props & Record<"width" | "height", number>) {
  const side = up(large ? 8 : 6);
  const left = 8 + CHARACTER_PX * Math.max(...side.ticks.map(({ label }) => label.length + 0.5), 1);
  const [right, top] = [width - RIGHT_PX, TOP_PX];
  const foot = across(right - left);
  const bottom = height - LINE_PX * (foot.title ? 2 : 1) - 2;
  const x = (value: number) => left + foot.share(value) * (right - left);
  const y = (value: number) => bottom - side.share(value) * (bottom - top);
  return (
    <>
      <text y={12}>{side.title}</text>
      {side.ticks.map(({ value, label }) => (
        <g key={value}>
          <path class="rule" d={`M${left} ${y(value)}H${right}`} />
          <text x={left - 6} y={y(value) + 4} text-anchor="end">
            {label}
          </text>
        </g>
      ))}
      <path class="edge" d={`M${left} ${bottom}H${right}`} />
      {foot.ticks.map(({ value, label }) => (
        <g key={value}>
          <path class="edge" d={`M${x(value)} ${bottom}v4`} />
          <text x={centred(x(value), label, 0, width)} y={bottom + LINE_PX - 1} text-anchor="middle">
            {label}
          </text>
        </g>
      ))}
      <text x={(left + right) / 2} y={height - 4} text-anchor="middle">
        {foot.title}
      </text>
      <path class="baseline" d={`M${left} ${y(baseline)}H${right}`} />
      {children({ x, y, left, right, top, bottom })}
    </>
  );
}

/** The nearest place to `x` at which a centred label stays between two edges. */
export function centred(x: number, label: string, left: number, right: number): number {
  const half = widthOf(label) / 2;
  return Math.max(left + half, Math.min(right - half, x));
}

export function widthOf(label: string): number {
  return label.length * CHARACTER_PX;
}

export function points({ x, y }: Area, across: readonly number[], up: readonly number[]): string {
  return across.map((value, n) => `${x(value).toFixed(1)},${y(up[n] as number).toFixed(1)}`).join(" ");
}
