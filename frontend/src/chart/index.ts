export { ChartGrid, type ChartHandle } from "./ChartGrid";
export type { PagePorts } from "./ChartView";
export { symbolColors } from "./canvas/palette";
export { Clock, isIntraday, useClock } from "./data/clock";
export { secondsOf } from "./data/intervals";
export { KINDS, PENS } from "./drawing/kinds";
export { LIBRARY_NOTICE } from "./parts/Footer";
