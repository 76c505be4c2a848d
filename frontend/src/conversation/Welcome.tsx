/** What an empty conversation offers: one sentence of each kind, which works on the prices that the server has. */

import { openDialog } from "../panels";
import { say } from "../session/connection";
import { about } from "../session/state";
import type { About } from "../wire";

function starters(source: About["source"]): [kind: string, sentence: string][] {
  // A folder may hold any symbols. Elsewhere the sector funds are a list that is short enough to read at once.
  const list = source === "files" ? "all my files" : "the sectors";
  return [
    ["Command", "Add RSI and mark the key levels"],
    ["Scan", `Rank ${list} by 1 month performance`],
    ["History", "What was the worst drawdown?"],
  ];
}

export function Welcome() {
  if (!about.value) return null;
  const { source, model } = about.value;
  return (
    <div class="welcome">
      <h2>Tell the chart what you want</h2>
      <p class="muted">
        Start typing anywhere, or try one of these.{" "}
        {model ? `Open questions go to ${model}.` : "Everyday sentences need no model or key."}
      </p>
      {starters(source).map(([kind, sentence]) => (
        <p key={kind} class="starter">
          <span class="muted">{kind}</span>
          <button type="button" class="chip" onClick={() => say(sentence)}>
            {sentence}
          </button>
        </p>
      ))}
      <button type="button" class="link" onClick={() => openDialog({ name: "help" })}>
        More things to say
      </button>
    </div>
  );
}
