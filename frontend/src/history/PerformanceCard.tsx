import { useComputed } from "@preact/signals";
import { type Clock, symbolColors, useClock } from "../chart";
import { counted, DAY_S, NO_VALUE, price } from "../format";
import { chart, series } from "../session/state";
import type { Curve, Performance, Record } from "../wire";
import { Card, type CardProps, Footnote, LeftOut } from "./Card";
import { performanceAsCsv } from "./csv";
import { type EvidenceRequest, ofFall, ofRecord } from "./evidence";
import { DrawdownMarks } from "./plots/DrawdownMarks";
import { GrowthPlot } from "./plots/GrowthPlot";
import { changeField, datePx, type Field, RowTable } from "./RowTable";
import { Statistics } from "./Statistics";
import { barText, changeText, spanText } from "./words";

interface Part {
  result: Performance;
  clock: Clock;
  large: boolean;
}

export function PerformanceCard({ result, enlarge }: CardProps<Performance>) {
  const { symbol, changes, timezone, interval, since, until, dividends, failed } = result;
  const clock = useClock(timezone, interval);
  const part = { result, clock, large: !enlarge };
  const others = changes.filter((each) => each.symbol !== symbol);
  const against = others.length > 1 ? counted(others.length, "other") : others[0]?.symbol;
  return (
    <Card
      result={result}
      enlarge={enlarge}
      title={against ? `${symbol} against ${against}` : `How ${symbol} did`}
      about={`${spanText(clock, since, until)}, ${dividends ? "with" : "without"} dividends`}
      fileName={`${symbol}_performance`}
      csv={() => performanceAsCsv(result)}
    >
      {against ? <Several {...part} /> : <One {...part} />}
      <LeftOut failed={failed} />
    </Card>
  );
}

function One({ result: { changes, curves, amount }, clock, large }: Part) {
  const [record, curve] = [changes[0] as Record, curves[0] as Curve];
  const fall = record.drawdown;
  const figures: [string, string | number | null][] = [
    ["Change", record.change_percent],
    ["Per year", annualOf(record)],
    ["Volatility", volatilityText(record)],
    [`${price(amount ?? 0, Number.isInteger(amount) ? 0 : 2)} became`, worthText(record)],
  ];
  return (
    <>
      <Statistics figures={figures.filter(([, figure]) => figure !== null && figure !== NO_VALUE)} />
      <GrowthPlot
        label={`${record.symbol}'s change, with its worst fall`}
        large={large}
        clock={clock}
        lines={[{ ...curve, label: record.symbol, color: "var(--accent)" }]}
        moreKeys={
          fall.percent ? [{ label: "Worst fall, on closes", color: "var(--down)", look: "area" }] : []
        }
      >
        {(area) => fall.percent < 0 && <DrawdownMarks area={area} curve={curve} fall={fall} />}
      </GrowthPlot>
      <RowTable
        label="The worst fall"
        large={large}
        rows={stagesOf(record, clock)}
        fields={[
          { title: "Worst fall", px: 76, text: ({ name }) => name },
          {
            title: "Date",
            px: datePx(clock),
            text: ({ time }) => (time === null ? "Not by the end" : barText(clock, time)),
          },
          { title: "From the peak", px: 88, text: ({ since }) => since },
        ]}
        evidence={({ evidence }) => evidence}
      />
    </>
  );
}

interface FallStage {
  name: string;
  time: number | null;
  since: string;
  evidence: EvidenceRequest;
}

function stagesOf(record: Record, clock: Clock): FallStage[] {
  const { percent, peak, trough, recovered } = record.drawdown;
  if (!percent) return [];
  const upTo = (name: string, end: number) => ofFall(record, clock, name, { start: peak, end });
  const days = recovered === null ? 0 : Math.round((recovered - peak) / DAY_S);
  return [
    {
      name: "Peak",
      time: peak,
      since: "",
      evidence: ofFall(record, clock, "up to the peak", { start: record.start, end: peak }),
    },
    { name: "Trough", time: trough, since: changeText(percent), evidence: upTo("worst fall", trough) },
    {
      name: "Recovered",
      time: recovered,
      since: days ? counted(days, "day") : "",
      evidence: upTo(recovered === null ? "since the peak" : "fall and recovery", recovered ?? record.end),
    },
  ];
}

function Several({ result: { changes, curves, amount, since }, clock, large }: Part) {
  const date = (title: string, time: (record: Record) => number | null): Field<Record> => ({
    title,
    px: datePx(clock),
    extra: true,
    text(record) {
      const when = time(record);
      if (!record.drawdown.percent) return NO_VALUE;
      return when === null ? "Not by the end" : barText(clock, when);
    },
  });
  const symbols = curves.map(({ symbol }) => symbol);
  // As text, so that a live price does not draw the card again.
  const colors = useComputed(() => symbolColors(symbols, chart.value, series.value).join()).value.split(",");
  const lines = curves.map((curve, place) => ({
    ...curve,
    label: curve.symbol,
    color: colors[place] as string,
  }));
  const otherStarts = changes.some(({ start }) => Math.abs(start - since) > 7 * DAY_S);
  return (
    <>
      <GrowthPlot label="Each symbol's change" large={large} clock={clock} lines={lines} />
      <RowTable
        label="Symbols"
        large={large}
        rows={changes}
        fitting={large ? 10 : 6}
        fields={[
          { title: "Symbol", px: 68, text: ({ symbol }) => symbol },
          ...(otherStarts
            ? [{ title: "From", px: datePx(clock), text: ({ start }: Record) => barText(clock, start) }]
            : []),
          changeField<Record>("Change", (record) => record.change_percent),
          ...(amount ? [{ title: "Worth", px: 88, text: worthText, extra: otherStarts }] : []),
          changeField<Record>("Per year", annualOf, otherStarts || amount !== null),
          { title: "Volatility", px: 64, text: volatilityText, extra: true },
          changeField<Record>("Worst fall", ({ drawdown }) => drawdown.percent),
          date("Peak", ({ drawdown }) => drawdown.peak),
          date("Trough", ({ drawdown }) => drawdown.trough),
          date("Recovered", ({ drawdown }) => drawdown.recovered),
        ]}
        evidence={(record) => ofRecord(record, clock)}
      />
      {curves.length < changes.length && (
        <Footnote>The picture has the first {curves.length} that were asked for.</Footnote>
      )}
    </>
  );
}

/** A few weeks' change, compounded, would mislead, and one year's would only repeat the change. */
function annualOf({ annual_percent, start, end }: Record): number | null {
  return end - start > 400 * DAY_S ? annual_percent : null;
}

function volatilityText({ volatility_percent }: Record): string {
  return volatility_percent === null ? NO_VALUE : `${price(volatility_percent, 1)}%`;
}

function worthText({ worth }: Record): string {
  return worth === null ? NO_VALUE : price(worth, worth < 1e5 ? 2 : 0);
}
