import { useMemo } from "preact/hooks";
import { edit } from "../command/draft";
import { Problem } from "../controls/attempt";
import { Icon } from "../Icon";
import { say, transcript } from "../session/connection";
import type { Turn } from "../session/transcript";
import type { Exchange } from "../wire";
import { shownText, ToolResult } from "./cards";
import { ModelText } from "./ModelText";

const RENDERS: Record<Exchange["render"], string> = {
  rendered: "Drawn",
  failed: "Saved, but the chart could not draw it",
  unconfirmed: "Saved, drawing not confirmed",
  no_viewer: "Saved with no chart open",
};

export function TurnView({ turn }: { turn: Turn }) {
  // Every fragment of a streamed reply renders the conversation again. Finished turns sit that out.
  return useMemo(
    () => (
      <article class={`turn ${turn.phase}`}>
        <p class="query">{turn.query}</p>
        <TurnBody turn={turn} />
      </article>
    ),
    [turn],
  );
}

export function TurnBody({ turn }: { turn: Turn }) {
  switch (turn.phase) {
    case "waiting":
      return (
        <p class="progress">
          Waiting for the server. <TakeBack turn={turn} />
        </p>
      );
    case "running":
      return (
        <>
          {turn.text && <ModelText text={turn.text} />}
          <Commands commands={turn.commands} />
          <p class="progress">
            <span class="spinner" />
            {turn.tool ? `Running ${turn.tool.replaceAll("_", " ")}…` : "Working…"}
          </p>
        </>
      );
    case "refused":
      return (
        <>
          <Problem text={turn.reason} />
          <p class="progress">
            Nothing was changed. <TakeBack turn={turn} />
          </p>
        </>
      );
    case "answered":
      return <Answer exchange={turn.exchange} />;
  }
}

function TakeBack({ turn }: { turn: Turn }) {
  function takeBack() {
    transcript.withdraw(turn.id);
    edit(turn.query);
  }
  return (
    <button type="button" class="link" onClick={takeBack}>
      Take it back
    </button>
  );
}

function Answer({ exchange }: { exchange: Exchange }) {
  const { unverified, chart_commands, render, model } = exchange;
  const byModel = model !== "grammar" && model !== "none";
  const offers = [...exchange.choices, ...exchange.suggestions.map((label) => ({ label, sentence: label }))];
  return (
    <>
      <Words exchange={exchange} byModel={byModel} />
      {unverified.length > 0 && (
        <p class="unverified">
          <Icon name="warning" size={14} /> Not backed by the chart or a tool: {unverified.join(", ")}
        </p>
      )}
      {exchange.tool_calls.map((call, index) => (
        <ToolResult key={index} call={call} />
      ))}
      {offers.length > 0 && (
        <div class="chips">
          {offers.map(({ label, sentence }) => (
            <button key={sentence} type="button" class="chip" onClick={() => say(sentence)}>
              {label}
            </button>
          ))}
        </div>
      )}
      {(chart_commands.length > 0 || byModel) && (
        <div class="receipt">
          <Commands commands={chart_commands} />
          {chart_commands.length > 0 && (
            <span class={`render ${render}`}>
              <Icon name={render === "failed" ? "warning" : "check"} size={13} /> {RENDERS[render]}
            </span>
          )}
          {byModel && <span>{model}</span>}
        </div>
      )}
    </>
  );
}

function Words({ exchange, byModel }: { exchange: Exchange; byModel: boolean }) {
  const { text, error, unverified } = exchange;
  if (error?.code === "cancelled") return <p class="progress">{text}</p>;
  if (error) return <Problem text={text} />;
  if (byModel) return <ModelText text={text} unverified={unverified} />;
  return <p class="reply-text">{shownText(exchange)}</p>;
}

function Commands({ commands }: { commands: readonly string[] }) {
  if (commands.length === 0) return null;
  return (
    <ul class="commands" aria-label="Commands applied">
      {commands.map((command, index) => (
        <li key={index} class="command">
          {command}
        </li>
      ))}
    </ul>
  );
}
