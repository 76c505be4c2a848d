import { useMemo } from "preact/hooks";
import { type Clock, useClock } from "../chart";
import { count, counted, price } from "../format";
import type { Backtest, PastTrade } from "../wire";
import { Card, type CardProps, Footnote } from "./Card";
import { backtestAsCsv } from "./csv";
import { ofTrade } from "./evidence";
import { GrowthPlot } from "./plots/GrowthPlot";
import { changeField, datePx, RowTable } from "./RowTable";
import { SideBySide, Statistics } from "./Statistics";
import { barsName, barText, changeText, shareText, spanText, TRADE_VERBS } from "./words";

const REASONS: Record<PastTrade["reason"], string> = {
  exit: "Exit rule",
  stop: "Stop",
  target: "Target",
  max_bars: "Time limit",
  open: "Still open",
};

export function BacktestCard({ result, enlarge }: CardProps<Backtest>) {
  const { symbol, timezone, interval, curves, halves } = result;
  const clock = useClock(timezone, interval);
  const [large, [first, second]] = [!enlarge, halves];
  return (
    <Card
      result={result}
      enlarge={enlarge}
      title={`${symbol}: the rule against holding`}
      about={`${spanText(clock, first.start, second.end)}, on ${barsName(interval)}`}
      fileName={`${symbol}_trades`}
      csv={() => backtestAsCsv(result)}
    >
      <Rule test={result} />
      <GrowthPlot
        label="The rule's equity against holding"
        large={large}
        clock={clock}
        lines={[
          { label: "The rule", color: "var(--accent)", time: curves.time, growth: curves.rule },
          { label: "Holding", color: "var(--orange)", time: curves.time, growth: curves.hold },
        ]}
        moreKeys={[{ label: `Halfway: ${barText(clock, first.end)}`, color: "var(--muted)", look: "dashes" }]}
      >
        {({ x, top, bottom }) => <path class="divider" d={`M${x(first.end)} ${top}V${bottom}`} />}
      </GrowthPlot>
      <SideBySide
        label="The rule against holding"
        headings={["The rule", "Holding"]}
        rows={[
          ["In all", result.change_percent, result.hold_percent],
          [`First half, ${counted(first.trades, "trade")}`, first.change_percent, first.hold_percent],
          [`Second half, ${counted(second.trades, "trade")}`, second.change_percent, second.hold_percent],
          ["Worst fall", result.drawdown_percent, result.hold_drawdown_percent],
        ]}
      />
      <Statistics
        figures={[
          ["Trades", count(result.count)],
          ["Won", shareText(result.win_percent)],
          ["Time in a trade", shareText(result.exposure_percent)],
        ]}
      />
      <Footnote>
        After costs of {result.cost_percent}% a side. Without them the rule made{" "}
        {changeText(result.without_costs_percent)}. Dividends are not counted.
      </Footnote>
      <Trades test={result} clock={clock} large={large} />
      {result.trades.length < result.count && (
        <Footnote>
          Only the newest {count(result.trades.length)} trades were kept. Ask again for all.
        </Footnote>
      )}
    </Card>
  );
}

function Rule({ test: { side, entry, exit, stop_percent, target_percent, max_bars } }: { test: Backtest }) {
  const [enter, leave] = TRADE_VERBS[side];
  const limits = [
    stop_percent && `at a ${stop_percent}% stop`,
    target_percent && `at a ${target_percent}% target`,
    max_bars && `after ${counted(max_bars, "bar")}`,
  ].filter(Boolean);
  return (
    <p class="history-rule">
      {enter} on <code>{entry}</code>.{" "}
      {exit || limits.length > 0 ? `${leave} ` : `Never ${leave.toLowerCase()}`}
      {exit && (
        <>
          on <code>{exit}</code>
          {limits.length > 0 && ", or "}
        </>
      )}
      {limits.join(", or ")}.
    </p>
  );
}

function Trades({ test, clock, large }: { test: Backtest; clock: Clock; large: boolean }) {
  const newestFirst = useMemo(() => test.trades.toReversed(), [test]);
  const priced = (title: string, value: (trade: PastTrade) => number) => ({
    title,
    px: 84,
    text: (trade: PastTrade) => price(value(trade), test.decimals),
    extra: true,
  });
  const exitText = ({ reason, exit_time }: PastTrade) =>
    reason === "open" ? REASONS.open : barText(clock, exit_time);
  return (
    <RowTable
      label="Trades"
      large={large}
      rows={newestFirst}
      fields={[
        { title: "Entry", px: datePx(clock), text: (trade) => barText(clock, trade.entry_time) },
        { title: "Exit", px: datePx(clock), text: exitText, extra: clock.intraday },
        changeField<PastTrade>("Change", (trade) => trade.change_percent),
        priced("Entry price", (trade) => trade.entry_price),
        priced("Exit price", (trade) => trade.exit_price),
        { title: "Bars", px: 48, text: ({ bars }) => count(bars), extra: true },
        { title: "Ended by", px: 76, text: ({ reason }) => REASONS[reason], extra: true },
      ]}
      evidence={(trade) => ofTrade(test, trade, clock)}
    />
  );
}
