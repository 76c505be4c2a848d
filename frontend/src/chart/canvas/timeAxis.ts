import type {
  ChartOptionsImpl,
  IHorzScaleBehavior,
  InternalHorzScaleItem,
  InternalHorzScaleItemKey,
  Mutable,
  TickMark,
  TickMarkWeightValue,
  TimeMark,
  TimeScalePoint,
} from "lightweight-charts";
import { DAY_S } from "../../format";
import { Clock } from "../data/clock";

// The library treats these as opaque. Here they are plain epoch seconds.
const inward = (time: number) => time as unknown as InternalHorzScaleItem;
const outward = (item: InternalHorzScaleItem | number) => item as number;

/**
 * A time axis in the exchange's zone. The library's own knows only UTC, and the usual remedy, shifting
 * every bar's time, repeats an hour when the clocks go back.
 */
export class TimeAxis implements IHorzScaleBehavior<number> {
  clock = new Clock("UTC", "1d");
  private chartOptions!: ChartOptionsImpl<number>;

  options = () => this.chartOptions;
  convertHorzItemToInternal = inward;
  createConverterToInternalObj = () => inward;
  cacheKey = outward;
  key = (item: InternalHorzScaleItem | number) => item as InternalHorzScaleItemKey;

  preprocessData(): void {}
  updateFormatter(): void {}

  setOptions(options: ChartOptionsImpl<number>): void {
    this.chartOptions = options;
  }

  formatHorzItem(item: InternalHorzScaleItem): string {
    return this.clock.full(outward(item));
  }

  formatTickmark({ time, weight }: TickMark): string {
    return this.clock.tick(outward(time), weight);
  }

  /** Marks of this weight are bold. */
  maxTickMarkWeight(marks: TimeMark[]): TickMarkWeightValue {
    return Math.max(...marks.map((mark) => mark.weight)) as TickMarkWeightValue;
  }

  fillWeightsForPoints(points: readonly Mutable<TimeScalePoint>[], start: number): void {
    for (let index = start; index < points.length; index++) {
      const point = points[index] as Mutable<TimeScalePoint>;
      const time = outward(point.time);
      const previous = points[index - 1];
      const weight = this.clock.weight(time, previous ? outward(previous.time) : time - DAY_S);
      point.timeWeight = weight as TickMarkWeightValue;
    }
  }
}
