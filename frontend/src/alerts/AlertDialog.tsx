import type { Signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { ChoiceField, type Choices, TextField } from "../controls/fields";
import { FormulaField } from "../formulas/FormulaField";
import { listChoices, listTitle } from "../lists/names";
import { reveal } from "../panels";
import { barChoices } from "../topbar/choices";
import { AlertForm, type AlertStart, THE_SYMBOL } from "./form";

const DIRECTIONS: Choices = [
  ["", "Crossing"],
  ["above", "Crossing up"],
  ["below", "Crossing down"],
];
const LEVEL_TRIGGERS: Choices = [
  ["touch", "As soon as it touches"],
  ["close", "When a bar closes there"],
];
const FORMULA_TRIGGERS: Choices = [
  ["touch", "As soon as it holds"],
  ["close", "When a bar closes"],
];
const REPEATS: Choices = [
  ["", "Only once"],
  ["repeat", "Each time it happens"],
];

export function AlertDialog({ start }: { start?: AlertStart }) {
  const form = useMemo(() => new AlertForm(start ?? {}), [start]);
  const { formula, list, trigger, interval, repeat, expires } = form.fields;
  const { id, level } = form.start;
  const attempt = useAttempt();

  async function save() {
    await form.save();
    if (attempt.isOpen()) reveal("alerts");
    attempt.close();
  }

  return (
    <Dialog title={`${id ? "Alert" : "New alert"} on ${form.list ? listTitle(form.list) : form.symbol}`}>
      <form class="dialog-body" onSubmit={attempt.onSubmit(save)}>
        {(!id || level) && <Kinds byFormula={form.byFormula} />}
        {form.byFormula.value ? (
          <>
            <FormulaField label="When" value={formula} interval={interval.value} condition autofocus />
            <ChoiceField label="On" value={list} options={[[THE_SYMBOL, form.symbol], ...listChoices()]} />
          </>
        ) : (
          <LevelFields form={form} />
        )}
        <ChoiceField
          label="Fire"
          value={trigger}
          options={"formula" in form.rule ? FORMULA_TRIGGERS : LEVEL_TRIGGERS}
        />
        <ChoiceField label="Bars" value={interval} options={barChoices(form.usualInterval, interval.value)} />
        <ChoiceField label="Repeat" value={repeat} options={REPEATS} />
        <TextField
          label="Last day"
          value={expires}
          date
          optional
          hint={expires.value ? undefined : "With none, it never expires."}
        />
        <FormEnd
          attempt={attempt}
          submit={id ? (form.needsRearming ? "Arm again" : "Save") : "Create alert"}
        />
      </form>
    </Dialog>
  );
}

function Kinds({ byFormula }: { byFormula: Signal<boolean> }) {
  return (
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
  );
}

function LevelFields({ form }: { form: AlertForm }) {
  const { subject, subjects, fields, rule, start } = form;
  return (
    <>
      <ChoiceField
        label="When"
        value={fields.subject}
        options={subjects.map(({ id, label }) => [id, label])}
        onChange={() => {
          fields.interval.value = form.subject.interval ?? form.usualInterval;
        }}
      />
      {subject.threshold && (
        <TextField
          label={start.id ? "Level" : subject.threshold}
          value={form.thresholds[subject.threshold]}
          step="any"
          autofocus
        />
      )}
      {/* A direction that an alert was given can be changed, but not taken back. */}
      {!subject.isCondition && (
        <ChoiceField
          label="Direction"
          value={fields.direction}
          options={DIRECTIONS.slice(start.level?.direction ? 1 : 0)}
        />
      )}
      {rule.formula && (
        <p class="field">
          <span>Formula</span>
          <code>{rule.formula}</code>
        </p>
      )}
    </>
  );
}
