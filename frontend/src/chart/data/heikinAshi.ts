import type { Series } from "../../wire";

export type Candles = Pick<Series, "open" | "high" | "low" | "close">;

export function heikinAshi(bars: Candles): Candles {
  const smooth = { open: [] as number[], high: [] as number[], low: [] as number[], close: [] as number[] };
  let open = ((bars.open[0] as number) + (bars.close[0] as number)) / 2;
  bars.open.forEach((realOpen, row) => {
    const [high, low] = [bars.high[row] as number, bars.low[row] as number];
    const close = (realOpen + high + low + (bars.close[row] as number)) / 4;
    smooth.open.push(open);
    smooth.high.push(Math.max(high, open));
    smooth.low.push(Math.min(low, open));
    smooth.close.push(close);
    open = (open + close) / 2;
  });
  return smooth;
}
