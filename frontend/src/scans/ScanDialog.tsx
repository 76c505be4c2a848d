import { useSignal } from "@preact/signals";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { ChoiceField } from "../controls/fields";
import { capitalized } from "../format";
import { FormulaField } from "../formulas/FormulaField";
import { useVocabulary } from "../formulas/language";
import { listChoices } from "../lists/names";
import { about, chart } from "../session/state";
import { barChoices } from "../topbar/choices";
import { runScan, type ScanRequest } from "./scan";

const PRESETS = [
  "trend_template",
  "breakout",
  "new_high",
  "golden_cross",
  "oversold",
  "high_volume",
  "squeeze",
];
const OWN_PRESETS = 6;
const ORDERS = [
  ["descending", "Largest first"],
  ["ascending", "Smallest first"],
] as const;

let lastAsked: ScanRequest = {};

export function ScanDialog({ start }: { start?: ScanRequest }) {
  const first = start ? { list: lastAsked.list, ...start } : lastAsked;
  const lists = listChoices();
  const condition = useSignal(first.condition ?? "");
  const sort = useSignal(first.sort ?? "");
  const direction = useSignal(first.ascending ? "ascending" : "descending");
  const list = useSignal(lists.find(([name]) => name === first.list)?.[0] ?? usualList());
  const interval = useSignal(first.interval ?? "1d");
  const attempt = useAttempt();
  const words = useVocabulary();
  const presets = [
    ...words.filter(({ kind }) => kind === "own").slice(0, OWN_PRESETS),
    ...PRESETS.flatMap((preset) => words.find(({ name }) => name === preset) ?? []),
  ];

  async function scan() {
    const by = sort.value.trim();
    lastAsked = {
      condition: condition.value.trim() || undefined,
      ...(by && { sort: by, ascending: direction.value === "ascending" }),
      list: list.value,
      interval: interval.value,
    };
    await runScan(lastAsked);
    attempt.close();
  }

  return (
    <Dialog title="Scan">
      <form class="dialog-body" onSubmit={attempt.onSubmit(scan)}>
        <fieldset class="chips presets" aria-label="Presets">
          {presets.map(({ name, about }) => (
            <button
              key={name}
              type="button"
              class="chip"
              title={about}
              aria-pressed={condition.value.trim() === name}
              onClick={() => {
                condition.value = name;
              }}
            >
              {capitalized(name.replaceAll("_", " "))}
            </button>
          ))}
        </fieldset>
        <FormulaField
          label="Condition"
          value={condition}
          interval={interval.value}
          condition
          optional
          autofocus
        />
        <FormulaField
          label="Sort by"
          value={sort}
          interval={interval.value}
          placeholder="Optional, such as volume"
          optional
        />
        {sort.value.trim() && <ChoiceField label="Order" value={direction} options={ORDERS} />}
        <ChoiceField label="List" value={list} options={lists} />
        <ChoiceField label="Bars" value={interval} options={barChoices(first.interval)} />
        <FormEnd attempt={attempt} submit="Run scan" />
      </form>
    </Dialog>
  );
}

function usualList(): string {
  if (chart.value?.watchlist.length) return chart.value.list_in_use;
  return about.value?.source === "files" ? "all" : "sp500";
}
