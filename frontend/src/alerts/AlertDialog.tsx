import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { FormEnd, useAttempt } from "../controls/attempt";
import { changesIn } from "../controls/changes";
import { Dialog } from "../controls/Dialog";
import { ChoiceField, type Choices, TextField } from "../controls/fields";
import { capitalized } from "../format";
import { FormulaField } from "../formulas/FormulaField";
import { reveal } from "../layout";
import { listChoices, listTitle } from "../lists/names";
import { chart, quote, shownInterval, shownSeries, tabView } from "../session/state";
import { barChoices } from "../topbar/choices";
import type { AlertRow } from "../wire";
import { arm } from "./alerts";
import { PRICE, ruleOf, type Subject, subjectsOn } from "./subjects";

const DIRECTIONS: Choices = [
  ["", "Crossing"],
  ["above", "Crossing up"],
  ["below", "Crossing down"],
];
const REPEATS: Choices = [
  ["", "Only once"],
  ["repeat", "Each time it happens again"],
];
/** In the choice of what to watch, the symbol. Any other value is a list's name. */
const THE_SYMBOL = "";

/** A formula to start from, or a whole alert to change. */
export type AlertStart = Partial<AlertRow>;

export function AlertDialog({ start = {} }: { start?: AlertStart }) {
  const { id, level, status } = start;
  const opened = useMemo(() => snapshot(start), [start.id]);
  const { symbol, subjects, before } = opened;
  const byFormula = useSignal(!!start.formula && !level);
  const chosen = useSignal(opened.selected.id);
  const thresholds = { Price: useSignal(opened.price), Value: useSignal("") };
  const direction = useSignal(level?.direction ?? "");
  const formula = useSignal(start.formula ?? "");
  const list = useSignal(start.list ?? THE_SYMBOL);
  const trigger = useSignal<string>(before.trigger);
  const interval = useSignal(before.interval);
  const repeat = useSignal(before.repeat ? "repeat" : "");
  const expires = useSignal(before.expires);
  const attempt = useAttempt();

  const subject = subjects.find((each) => each.id === chosen.value) ?? PRICE;
  const onList = byFormula.value && list.value !== THE_SYMBOL;
  const threshold = subject.threshold && thresholds[subject.threshold];
  const rule: Record<string, unknown> = byFormula.value
    ? { formula: formula.value.trim() }
    : ruleOf(subject, Number(threshold?.value), direction.value, !!id || chart.value?.symbol === symbol);
  const spent = status === "fired" || status === "expired";

  async function save() {
    const now = {
      ...rule,
      ...(onList ? { list: list.value } : { symbol }),
      trigger: trigger.value,
      interval: interval.value,
      repeat: repeat.value !== "",
      expires: expires.value,
    };
    const changed = changesIn(now, before);
    if (!id) await arm("create_alert", { ...now, expires: now.expires || undefined });
    else if (spent || Object.values(changed).some((value) => value !== undefined)) {
      await arm("change_alert", { id, ...changed, ...(changed.expires === "" && { expires: "never" }) });
    }
    if (attempt.isOpen()) reveal("alerts");
    attempt.close();
  }

  return (
    <Dialog title={`${id ? "Alert" : "New alert"} on ${onList ? listTitle(list.value) : symbol}`}>
      <form class="dialog-body" onSubmit={attempt.onSubmit(save)}>
        {(!id || level) && (
          <fieldset class="segments" aria-label="Kind of alert">
            {[false, true].map((isFormula) => (
              <button
                key={String(isFormula)}
                type="button"
                class="button"
                aria-pressed={byFormula.value === isFormula}
                onClick={() => {
                  byFormula.value = isFormula;
                }}
              >
                {isFormula ? "Formula" : "Price or line"}
              </button>
            ))}
          </fieldset>
        )}
        {byFormula.value ? (
          <>
            <FormulaField label="When" value={formula} interval={interval.value} condition autofocus />
            <ChoiceField label="On" value={list} options={[[THE_SYMBOL, symbol], ...listChoices()]} />
          </>
        ) : (
          <>
            <ChoiceField
              label="When"
              value={chosen}
              options={subjects.map((each) => [each.id, each.label])}
              onChange={(picked) => {
                interval.value = subjects.find((each) => each.id === picked)?.interval ?? before.interval;
              }}
            />
            {subject.threshold && threshold && (
              <TextField label={id ? "Level" : subject.threshold} value={threshold} step="any" autofocus />
            )}
            {!subject.isCondition && (
              <ChoiceField
                label="Direction"
                value={direction}
                options={DIRECTIONS.slice(level?.direction ? 1 : 0)}
              />
            )}
            {typeof rule.formula === "string" && (
              <p class="field">
                <span>Formula</span>
                <code>{rule.formula}</code>
              </p>
            )}
          </>
        )}
        <ChoiceField
          label="Fire"
          value={trigger}
          options={[
            ["touch", rule.formula === undefined ? "As soon as it touches" : "As soon as it holds"],
            ["close", rule.formula === undefined ? "When a bar closes there" : "When a bar closes"],
          ]}
        />
        <ChoiceField label="Bars" value={interval} options={barChoices(before.interval, interval.value)} />
        <ChoiceField label="Repeat" value={repeat} options={REPEATS} />
        <TextField
          label="Last day"
          value={expires}
          date
          optional
          hint={expires.value ? undefined : "With none, it never expires."}
        />
        <FormEnd attempt={attempt} submit={id ? (spent ? "Arm again" : "Save") : "Create alert"} />
      </form>
    </Dialog>
  );
}

/** The chart as the dialog found it. Another tab may move on meanwhile, and must not change what is armed. */
function snapshot(start: AlertStart) {
  const { level } = start;
  const shown = chart.peek();
  const own: Subject | null | undefined = level && {
    id: "own",
    label: capitalized(start.rule ?? ""),
    threshold: level.price === null ? undefined : "Price",
    level: {},
  };
  const subjects = own ? [own] : shown ? subjectsOn(shown, shownSeries.peek()?.plots ?? {}) : [PRICE];
  return {
    symbol: start.symbol ?? shown?.symbol ?? "",
    subjects,
    selected: subjects.find(({ id }) => id === tabView().selected) ?? (subjects[0] as Subject),
    price: level ? String(level.price) : (quote.peek()?.price.toFixed(quote.peek()?.decimals) ?? ""),
    before: {
      ...(level
        ? { price: level.price ?? undefined, direction: level.direction ?? undefined }
        : { formula: start.formula }),
      ...(start.list ? { list: start.list } : { symbol: start.symbol ?? undefined }),
      trigger: start.trigger ?? "touch",
      interval: start.interval ?? shownInterval.peek() ?? "1d",
      repeat: start.repeat ?? false,
      expires: start.expires ?? "",
    },
  };
}
