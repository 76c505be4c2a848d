/** What on a chart an alert can watch, and the arguments that arm exactly that. */

import { linesOf, summaryOf } from "../chart/drawing/kinds";
import { settingsOf } from "../indicators/settings";
import type { Indicator, Plot, PlotLine, ShownChart } from "../wire";

export interface Subject {
  id: string;
  label: string;
  /** What the number that goes with it is called, if one does. */
  threshold?: "Price" | "Value";
  /** The bars that it is computed on, if not the chart's. */
  interval?: string | null;
  /** Its arguments as a level alert, which the chart can draw. Left out where they could mean another line. */
  level?: Record<string, unknown>;
  formula?: string;
  isCondition?: boolean;
}

export const PRICE: Subject = { id: "price", label: "Price reaches a level", threshold: "Price", level: {} };

const CROSSES: Record<string, string> = { "": "cross", above: "crossover", below: "crossunder" };

export function subjectsOn({ indicators, drawings }: ShownChart, plots: Record<string, Plot>): Subject[] {
  const onIndicators = indicators.flatMap((indicator) => {
    const plot = plots[indicator.id];
    const lines = plot?.lines.filter(({ formula, style }) => formula && style !== "hidden") ?? [];
    return lines.map((line) => onLine(indicator, plot as Plot, line, lines.length > 1));
  });
  const onDrawings = drawings.flatMap((drawing): Subject[] => {
    const name = summaryOf(drawing);
    return linesOf(drawing).map(({ line, part }) => ({
      id: line,
      label: `Price crosses ${part && `the ${part} line of `}${name}`,
      level: { drawing: line },
      formula: `line("${line}")`,
    }));
  });
  return [PRICE, ...onIndicators, ...onDrawings];
}

/** A level alert can name a drawing only while its symbol is the one on the chart. */
export function ruleOf(subject: Subject, threshold: number, direction: string, symbolShown = true) {
  const { level, formula } = subject;
  if (level && (symbolShown || !level.drawing))
    return { ...level, price: subject.threshold && threshold, direction: direction || undefined };
  if (subject.isCondition) return { formula };
  const sides = subject.threshold ? [formula, threshold] : ["close", formula];
  return { formula: `${CROSSES[direction]}(${sides.join(", ")})` };
}

function onLine(indicator: Indicator, plot: Plot, line: PlotLine, oneOfSeveral: boolean): Subject {
  const isMain = line === plot.lines[0];
  const named = oneOfSeveral && !(isMain && plot.title.toLowerCase().startsWith(line.label));
  const title = named ? `${plot.title} ${line.label}` : plot.title;
  // A level alert names only a kind and a length, and takes any other setting from whichever line it finds.
  const exactly =
    isMain && !indicator.formula && Object.keys(settingsOf(indicator)).every((name) => name === "period");
  const common = {
    id: `${indicator.id} ${line.name}`,
    interval: indicator.interval,
    level: exactly ? { indicator: indicator.indicator, period: indicator.period } : undefined,
    formula: line.formula as string,
  };
  if (line.style === "marks") return { ...common, label: `${title} holds`, isCondition: true };
  return plot.pane === "price"
    ? { ...common, label: `Price crosses ${title}` }
    : { ...common, label: `${title} reaches a value`, threshold: "Value" };
}
