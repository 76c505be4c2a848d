export { ChartGrid, type ChartHandle } from "./ChartGrid";
export { Clock, isIntraday } from "./data/clock";
export { secondsOf } from "./data/intervals";
export { decimalsFor } from "./data/prices";
export { KINDS, PENS } from "./drawing/kinds";
