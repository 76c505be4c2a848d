import { useMemo } from "preact/hooks";
import { useClock } from "../chart";
import { count, counted } from "../format";
import type { Study } from "../wire";
import { Card, type CardProps, Footnote, LeftOut } from "./Card";
import { studyAsCsv } from "./csv";
import { ofEvent } from "./evidence";
import { PathPlot } from "./plots/PathPlot";
import { changeField, datePx, RowTable } from "./RowTable";
import { SideBySide } from "./Statistics";
import { barsName, barText, shareText, unitOf } from "./words";

export function StudyCard({ result, enlarge }: CardProps<Study>) {
  const { symbol, list, formula, horizon, interval, path, base_path, base, unfinished } = result;
  const [large, unit] = [!enlarge, unitOf(interval)];
  const later = `${counted(horizon, unit)} later`;
  return (
    <Card
      result={result}
      enlarge={enlarge}
      title={`${symbol ?? (list === "all" ? "All symbols" : `The list ${list}`)}, ${later}`}
      about={`${counted(result.count, "event")} of ${formula}, on ${barsName(interval)}`}
      fileName={`${symbol ?? list}_study`}
      csv={() => studyAsCsv(result)}
    >
      <Verdict study={result} unit={unit} />
      {path && base_path && <PathPlot path={path} base={base_path} unit={unit} large={large} />}
      {result.count > 0 && (
        <SideBySide
          label="The events against the base rate"
          headings={["After the event", `After any ${unit}`]}
          rows={[
            ["Count", count(result.count), count(base.count)],
            ["Mean", result.mean_percent, base.mean_percent],
            ["Median", result.median_percent, base.median_percent],
            ["Rose", shareText(result.up_percent), shareText(base.up_percent)],
          ]}
        />
      )}
      <Events study={result} large={large} later={later} />
      {result.events.length < result.count && (
        <Footnote>
          Only the newest {count(result.events.length)} events were kept. Ask again for all.
        </Footnote>
      )}
      {unfinished > 0 && (
        <Footnote>Left out: {counted(unfinished, "event")} too recent to have an outcome.</Footnote>
      )}
      {list && (
        <Footnote>A list of today's members flatters the past, since those that failed are missing.</Footnote>
      )}
      <LeftOut failed={result.failed} />
    </Card>
  );
}

function Verdict({ study: { verdict, count: events, occasions }, unit }: { study: Study; unit: string }) {
  const unlikely = "Chance would give a gap this large less than 1 time in 20.";
  const apart = occasions < events ? `, on ${counted(occasions, "separate occasion")}` : "";
  const [lead, reason] = {
    better: [`Better than other ${unit}s.`, unlikely],
    worse: [`Worse than other ${unit}s.`, unlikely],
    no_difference: [`No different from any other ${unit}.`, "A gap this size could well be chance."],
    too_few: events
      ? ["Too few to tell.", `Only ${counted(events, "event")}${apart}.`]
      : ["Nothing to study.", "No event in that time has an outcome."],
  }[verdict];
  return (
    <p class={`verdict ${verdict}`}>
      <strong>{lead}</strong> {reason}
    </p>
  );
}

function Events({ study, large, later }: { study: Study; large: boolean; later: string }) {
  const { timezone, interval, events, list } = study;
  const clock = useClock(timezone, interval);
  const newestFirst = useMemo(() => events.toReversed(), [events]);
  type Event = (typeof events)[number];
  return (
    <RowTable
      label="Events"
      large={large}
      rows={newestFirst}
      fields={[
        { title: "Event", px: datePx(clock), text: ({ time }) => barText(clock, time) },
        ...(list ? [{ title: "Symbol", px: 64, text: ({ symbol }: Event) => symbol }] : []),
        { title: "Until", px: datePx(clock), text: ({ end }) => barText(clock, end), extra: true },
        { ...changeField<Event>(later, (event) => event.change_percent), px: 84 },
      ]}
      evidence={(event) => ofEvent(study, event, clock)}
    />
  );
}
