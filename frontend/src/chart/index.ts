export { type ChartHandle, ChartView } from "./ChartView";
export { titleOf } from "./canvas/studies";
export { NAMES as DRAWING_NAMES, PENS } from "./drawing/kinds";
