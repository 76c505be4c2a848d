export { type ChartHandle, ChartView } from "./ChartView";
