import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get, messageOf, request } from "../api";
import { Problem, useAttempt } from "../controls/attempt";
import { IconButton } from "../controls/IconButton";
import { counted } from "../format";
import { closeDialog } from "../panels";
import { revision } from "../session/state";
import { press } from "../session/tools";
import type { Imported } from "../wire";

export function ImportList() {
  const imports = useSignal<readonly Imported[]>([]);
  /** Undo does not cover files, so removing one asks first. */
  const toRemove = useSignal<Imported | null>(null);
  const { problem, run } = useAttempt();

  useEffect(
    () =>
      revision.subscribe(async () => {
        try {
          imports.value = await get("/api/imports");
        } catch (error) {
          problem.value = messageOf(error);
        }
      }),
    [imports, problem],
  );

  function remove({ symbol, interval }: Imported) {
    run(async () => {
      await request(`/api/imports/${encodeURIComponent(symbol)}?interval=${interval}`, { method: "DELETE" });
      revision.value++;
    });
  }

  function show({ symbol }: Imported) {
    press("load_chart", { symbol });
    closeDialog();
  }

  if (imports.value.length === 0) return <Problem text={problem.value} />;
  return (
    <section class="imports" aria-label="Imported">
      <h3 class="caption">Imported</h3>
      <Problem text={problem.value} />
      <ul class="card">
        {imports.value.map((entry) => (
          <li key={`${entry.symbol} ${entry.interval}`} class="row">
            <button type="button" class="row-main" onClick={() => show(entry)}>
              <strong class="clipped spacer">{entry.symbol}</strong>
              <span class="muted number">{barCount(entry)}</span>
            </button>
            {toRemove.value === entry ? (
              <button type="button" class="button down" onClick={() => remove(entry)}>
                Remove for good
              </button>
            ) : (
              <IconButton
                icon="trash"
                label={`Remove ${entry.symbol} ${entry.interval}`}
                small
                onClick={() => {
                  toRemove.value = entry;
                }}
              />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function barCount({ rows, interval, currency }: Imported): string {
  return `${counted(rows, "bar")} of ${interval}${currency ? `, in ${currency}` : ""}`;
}
