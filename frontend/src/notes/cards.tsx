/** What stands under a reply that lists notes or plans. */

import "./notes.css";
import { count, exact, percent, price } from "../format";
import { Icon } from "../Icon";
import { openDialog } from "../panels";
import { press } from "../session/tools";
import type { FoundNotes, OpenPlans, ToolCall } from "../wire";

export function NotesButton({ call }: { call: ToolCall }) {
  const found = call.result as FoundNotes;
  const { text, symbol } = call.arguments as { text?: string; symbol?: string };
  if (!found.count) return null;
  return (
    <button
      type="button"
      class="button outlined table-button"
      onClick={() => openDialog({ name: "notes", search: text, symbol: symbol && found.notes[0]?.symbol })}
    >
      <Icon name="note" size={15} /> Open the notes <span class="muted number">{count(found.count)}</span>
    </button>
  );
}

export function PlanList({ plans }: OpenPlans) {
  const line = (name: string, at: number, away: number | null) =>
    `${name} ${exact(at)}${away === null ? "" : ` (${percent(away)})`}`;
  return (
    <ol class="card" aria-label="Open plans">
      {plans.map((plan) => (
        <li key={plan.id} class="row">
          <button
            type="button"
            class="row-main brief-row"
            onClick={() => press("load_chart", { symbol: plan.symbol })}
          >
            <strong>
              {plan.symbol} {plan.side}
            </strong>
            <span class="number">
              {plan.past && `past its ${plan.past} · `}
              {plan.price === null ? "no price" : price(plan.price, plan.decimals)}
            </span>
            <span class="muted number">
              {line("Entry", plan.entry, plan.to_entry_percent)} ·{" "}
              {line("Stop", plan.stop, plan.to_stop_percent)}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}
