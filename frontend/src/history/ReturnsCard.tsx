import { useMemo } from "preact/hooks";
import { capitalized, count, day, MONTHS } from "../format";
import type { Pooled, Return, Returns } from "../wire";
import { Card, type CardProps, Footnote } from "./Card";
import { returnsAsCsv } from "./csv";
import { ofPeriod } from "./evidence";
import { HeatMap } from "./HeatMap";
import { bestAndWorst, nameOf, WEEKDAYS } from "./periods";
import { ColumnPlot } from "./plots/ColumnPlot";
import { changeField, RowTable } from "./RowTable";
import { shareText } from "./words";

/** More than this would be too thin to tell apart. */
const MOST_COLUMNS = 130;

interface Part {
  result: Returns;
  large: boolean;
}

export function ReturnsCard({ result, enlarge }: CardProps<Returns>) {
  const { symbol, by, start, end, rows } = result;
  return (
    <Card
      result={result}
      enlarge={enlarge}
      title={`${symbol} by ${by === "month_of_year" ? "month of the year" : by}`}
      about={`${day(start)} to ${day(end)}`}
      fileName={`${symbol}_by_${by}`}
      csv={() => returnsAsCsv(result)}
    >
      <Body result={result} large={!enlarge} />
      {rows.length < result.count && (
        <Footnote>
          Only the newest {count(rows.length)} of {count(result.count)} were kept, with the best and the
          worst. Ask again for all.
        </Footnote>
      )}
    </Card>
  );
}

function Body(part: Part) {
  const { result, large } = part;
  const rows = result.rows as Return[];
  switch (result.by) {
    case "year":
    case "quarter":
      return (
        <>
          <PeriodColumns {...part} />
          <Periods {...part} title={capitalized(result.by)} rows={rows.toReversed()} />
        </>
      );
    case "month":
      return (
        <>
          <HeatMap {...part} months={rows} />
          <BestAndWorst {...part} most={large ? 5 : 3} />
        </>
      );
    case "week":
    case "day":
      return (
        <>
          <PeriodColumns {...part} />
          <BestAndWorst {...part} most={large ? 10 : 5} />
        </>
      );
    case "month_of_year":
      return (
        <>
          <PooledColumns {...part} names={MONTHS} />
          <HeatMap {...part} months={result.months} />
          {large && <PooledTable {...part} title="Month" names={MONTHS} />}
        </>
      );
    case "weekday":
      return (
        <>
          <PooledColumns {...part} names={WEEKDAYS} />
          <PooledTable {...part} title="Day" names={WEEKDAYS} />
        </>
      );
  }
}

function PeriodColumns({ result, large }: Part) {
  if (result.rows.length > MOST_COLUMNS) return null;
  const columns = (result.rows as Return[]).map((row) => ({
    name: nameOf(row.period),
    percent: row.change_percent,
    partial: row.partial,
    evidence: ofPeriod(result, row),
  }));
  return <ColumnPlot title={`Change in each ${result.by}`} large={large} columns={columns} />;
}

function Periods({
  result,
  large,
  title,
  rows,
  fitting,
}: Part & { title: string; rows: readonly Return[]; fitting?: number }) {
  return (
    <RowTable
      label={title}
      large={large}
      rows={rows}
      fitting={fitting}
      fields={[
        { title, px: 86, text: ({ period, partial }) => `${nameOf(period)}${partial ? " (part)" : ""}` },
        { ...changeField<Return>("Change", (row) => row.change_percent), px: 52 },
      ]}
      evidence={(row) => ofPeriod(result, row)}
    />
  );
}

function BestAndWorst({ most, ...part }: Part & { most: number }) {
  const [best, worst] = useMemo(() => bestAndWorst(part.result, most), [part.result, most]);
  return (
    <div class="history-pair">
      <Periods {...part} title={`Best ${part.result.by}s`} rows={best} fitting={most} />
      <Periods {...part} title={`Worst ${part.result.by}s`} rows={worst} fitting={most} />
    </div>
  );
}

function PooledColumns({ result, large, names }: Part & { names: readonly string[] }) {
  const columns = (result.rows as Pooled[]).map(({ period, mean_percent }) => ({
    name: names[period - 1] as string,
    percent: mean_percent ?? 0,
  }));
  return <ColumnPlot title="Mean change" large={large} columns={columns} />;
}

function PooledTable({ result, large, title, names }: Part & { title: string; names: readonly string[] }) {
  return (
    <RowTable
      label={`Each ${title.toLowerCase()}'s record`}
      large={large}
      rows={result.rows as Pooled[]}
      fitting={names.length}
      fields={[
        { title, px: 36, text: ({ period }) => names[period - 1] as string },
        { ...changeField<Pooled>("Mean", (row) => row.mean_percent), px: 58 },
        { ...changeField<Pooled>("Median", (row) => row.median_percent), px: 58 },
        { title: "Rose", px: 44, text: (row) => shareText(row.up_percent) },
        { title: "Out of", px: 50, text: (row) => count(row.count) },
      ]}
    />
  );
}
