import { type Signal, signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { FormEnd, Problem, useAttempt } from "../controls/attempt";
import { changesIn } from "../controls/changes";
import { Dialog } from "../controls/Dialog";
import { ChoiceField, TextField } from "../controls/fields";
import { FormulaField } from "../formulas/FormulaField";
import { change } from "../session/tools";
import { barChoices } from "../topbar/choices";
import { type CatalogueEntry, type Indicator, MAX_LABEL, type SettingField, THEME_COLORS } from "../wire";
import { fullName, plainTitle, settingLabel } from "./catalogue";
import { settingsOf } from "./settings";
import { useCatalogue } from "./useCatalogue";

/** Changes an indicator or a plotted formula, or adds the indicator if it has no id yet. */
export function IndicatorSettings({ subject }: { subject: Indicator }) {
  const { catalogue, problem } = useCatalogue();
  const entry = catalogue?.find(({ name }) => name === subject.indicator);
  if (subject.formula) return <FormulaSettings subject={subject} />;
  if (catalogue && entry) return <CatalogueSettings subject={subject} entry={entry} catalogue={catalogue} />;
  if (!catalogue && !problem) return null;
  return (
    <Dialog title={plainTitle(subject)} size="narrow">
      <Problem text={problem ?? "This server no longer has that indicator."} />
    </Dialog>
  );
}

interface CatalogueProps {
  subject: Indicator;
  entry: CatalogueEntry;
  catalogue: readonly CatalogueEntry[];
}

function CatalogueSettings({ subject, entry, catalogue }: CatalogueProps) {
  const before = settingsOf(subject);
  const fields = useMemo(
    () =>
      entry.settings.map((field) => ({
        ...field,
        text: signal(String(before[field.name] ?? field.default)),
      })),
    [subject],
  );

  function changes() {
    const typed = fields.map(({ name, kind, text }) => [
      name,
      kind === "period" ? text.value : Number(text.value),
    ]);
    const settings = changesIn(Object.fromEntries(typed), before);
    return Object.keys(settings).length > 0 ? { settings } : {};
  }

  return (
    <Dialog title={fullName(entry, catalogue)} size="narrow">
      <SettingsForm subject={subject} changes={changes}>
        <p class="muted">{entry.about}</p>
        {fields.map((field, index) => (
          <TextField
            key={field.name}
            label={settingLabel(field.name, catalogue)}
            value={field.text}
            step={({ length: 1, number: "any", period: undefined } as const)[field.kind]}
            hint={hintFor(field)}
            autofocus={index === 0}
          />
        ))}
      </SettingsForm>
    </Dialog>
  );
}

function hintFor({ kind, default: usual }: SettingField): string | undefined {
  if (kind !== "period") return undefined;
  return usual === "auto"
    ? "auto, or a period: 1d, 1wk, 1mo, 1y"
    : "A date such as 2024-03-01, or 1wk, 1mo, 1y";
}

function FormulaSettings({ subject }: { subject: Indicator }) {
  const before = { formula: subject.formula ?? "", label: subject.label ?? "" };
  const formula = useSignal(before.formula);
  const label = useSignal(before.label);
  const changes = () => changesIn({ formula: formula.value.trim(), label: label.value.trim() }, before);
  return (
    <Dialog title="Plotted formula">
      <SettingsForm subject={subject} changes={changes}>
        <FormulaField label="Formula" value={formula} autofocus />
        <TextField
          label="Label"
          value={label}
          placeholder="The formula itself"
          maxLength={MAX_LABEL}
          optional
        />
      </SettingsForm>
    </Dialog>
  );
}

interface FormProps {
  subject: Indicator;
  changes(): Record<string, unknown>;
  children: ComponentChildren;
}

function SettingsForm({ subject, changes, children }: FormProps) {
  const { id, indicator } = subject;
  const before = { interval: subject.interval ?? "auto", color: subject.color ?? undefined };
  const interval = useSignal(before.interval);
  const color = useSignal(before.color);
  const attempt = useAttempt();

  async function save() {
    const changed = { ...changes(), ...changesIn({ interval: interval.value, color: color.value }, before) };
    if (!id) await change("add_chart_indicator", { indicator, ...changed });
    else if (Object.keys(changed).length > 0) await change("change_chart_indicator", { id, ...changed });
    attempt.close();
  }

  return (
    <form class="dialog-body" onSubmit={attempt.onSubmit(save)}>
      {children}
      <ChoiceField
        label="Bars"
        value={interval}
        options={[["auto", "Same as the chart"], ...barChoices(subject.interval)]}
      />
      <Swatches color={color} />
      <FormEnd attempt={attempt} submit={id ? "Save" : "Add"} />
    </form>
  );
}

function Swatches({ color }: { color: Signal<string | undefined> }) {
  return (
    <div class="field" role="radiogroup" aria-label="Colour">
      <span>Colour</span>
      <div class="swatches">
        {THEME_COLORS.map((name) => (
          <input
            key={name}
            type="radio"
            name="color"
            aria-label={name}
            title={name}
            style={{ color: `var(--${name})` }}
            checked={color.value === name}
            onChange={() => {
              color.value = name;
            }}
          />
        ))}
      </div>
    </div>
  );
}
