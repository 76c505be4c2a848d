/** The results that are worth more as a list to click than as a sentence. */

import { now } from "../clock";
import { age, percent, tone } from "../format";
import { press } from "../session/tools";
import type { Brief, Exchange, News, ToolCall } from "../wire";
import { WebLink } from "./ModelText";
import { webAddress } from "./markdown";

export function ToolResult({ call }: { call: ToolCall }) {
  if (!call.ok) return null;
  if (call.name === "get_morning_brief") return <BriefList brief={call.result as Brief} />;
  if (call.name === "get_news") return <NewsList news={call.result as News} />;
  return null;
}

/** The reply's words, without the headlines that it quotes for the ear and that its list shows anyway. */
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
            <span class="muted">{[publisher, time && age(time, now.value)].filter(Boolean).join(" · ")}</span>
          </li>
        );
      })}
    </ul>
  );
}
