/** What stands under a reply for each tool that ran: its formula if it has one, and its card if it has one. */

import type { ComponentChildren } from "preact";
import { age, count, dotted, percent, tone } from "../format";
import { FoundDates } from "../formulas/FoundDates";
import { HistoryCard } from "../history/HistoryCard";
import { Icon } from "../Icon";
import { NotesButton, PlanList } from "../notes/cards";
import { ExportLink } from "../notes/NotesDialog";
import { now } from "../now";
import { reopenScan } from "../scans/scan";
import { press } from "../session/tools";
import type { Brief, Exchange, FoundBars, News, NotesFile, OpenPlans, Screen, ToolCall } from "../wire";
import { AnswerFormula, type FormulaResult } from "./AnswerFormula";
import { WebLink } from "./ModelText";
import { webAddress } from "./markdown";

const CARDS: Record<string, (call: ToolCall) => ComponentChildren> = {
  get_morning_brief: ({ result }) => <BriefList brief={result as Brief} />,
  get_news: ({ result }) => <NewsList news={result as News} />,
  find_bars: (call) => <FoundDates found={call.result as FoundBars} asked={call.arguments} />,
  list_notes: (call) => <NotesButton call={call} />,
  export_notes: ({ result }) => <ExportLink url={(result as NotesFile).url} />,
  list_plans: ({ result }) => <PlanList {...(result as OpenPlans)} />,
  screen_watchlist: ({ result }) => <TableButton screen={result as Screen} />,
};

export function ToolResult({ call }: { call: ToolCall }) {
  if (!call.ok) return null;
  const result = (call.result ?? {}) as Partial<FormulaResult>;
  return (
    <>
      {typeof result.formula === "string" && (
        <AnswerFormula tool={call.name} result={result as FormulaResult} />
      )}
      {CARDS[call.name]?.(call)}
      <HistoryCard call={call} />
    </>
  );
}

/** The reply's words, without the headlines that it quotes to be read aloud and that its list shows anyway. */
export function shownText({ text, tool_calls }: Exchange): string {
  return tool_calls
    .flatMap(({ name, ok, result }) => (ok && name === "get_news" ? [result as News] : []))
    .filter(({ headlines }) => headlines.length > 0)
    .reduce((shown, news) => shown.replace(news.text, `Headlines on ${news.symbol}:`), text);
}

function BriefList({ brief }: { brief: Brief }) {
  return (
    <ol class="card" aria-label="Morning brief">
      {brief.rows.map(({ symbol, quote, reasons }) => (
        <li key={symbol} class="row">
          <button type="button" class="row-main brief-row" onClick={() => press("load_chart", { symbol })}>
            <strong>{symbol}</strong>
            <span class={`number ${tone(quote.change_percent)}`}>
              {quote.change_percent !== null && percent(quote.change_percent)}
            </span>
            <span class="muted">{reasons.join(" · ")}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

function NewsList({ news }: { news: News }) {
  return (
    <ul class="card" aria-label="News">
      {news.headlines.map(({ title, publisher, time, url }, index) => {
        const href = webAddress(url ?? "");
        return (
          <li key={index} class="headline">
            {href ? <WebLink href={href}>{title}</WebLink> : title}
            <span class="muted">{dotted(publisher, time && age(time, now.value))}</span>
          </li>
        );
      })}
    </ul>
  );
}

function TableButton({ screen }: { screen: Screen }) {
  // A turn that an earlier release kept has no table.
  if (!screen.columns) return null;
  return (
    <button type="button" class="button outlined table-button" onClick={() => reopenScan(screen)}>
      <Icon name="list" size={15} /> Open the table{" "}
      <span class="muted number">{count(screen.matches.length)}</span>
    </button>
  );
}
