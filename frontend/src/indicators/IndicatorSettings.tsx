import { type Signal, signal, useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { ChoiceField, TextField } from "../controls/fields";
import { closeDialog } from "../layout";
import { change } from "../session/tools";
import { intervalsWith } from "../topbar/choices";
import type { Indicator } from "../wire";
import { CATALOGUE, SETTINGS, settingsOf } from "./catalogue";

const COLORS = ["blue", "teal", "green", "yellow", "orange", "red", "pink", "purple", "gray"];

/** Changes an indicator, or adds it if it has no id yet. */
export function IndicatorSettings({ subject }: { subject: Indicator }) {
  const { id, indicator } = subject;
  const bars = intervalsWith(subject.interval).map(
    ([key, { long }]) => [key, key === "auto" ? "Same as the chart" : long] as const,
  );
  const fields = useMemo(
    () => settingsOf(subject.indicator).map((name) => ({ name, value: signal(String(subject[name])) })),
    [subject],
  );
  const interval = useSignal<string>(subject.interval ?? "auto");
  const color = useSignal(subject.color ?? undefined);
  const attempt = useAttempt();

  function save(event: Event) {
    event.preventDefault();
    const numbers = Object.fromEntries(fields.map(({ name, value }) => [name, Number(value.value)]));
    const settings = { ...numbers, interval: interval.value, color: color.value };
    attempt.run(async () => {
      if (id) await change("change_chart_indicator", { id, ...settings });
      else await change("add_chart_indicator", { indicator, ...settings });
      closeDialog();
    });
  }

  return (
    <Dialog title={CATALOGUE[indicator].long} size="narrow">
      <form class="dialog-body" onSubmit={save}>
        {fields.map(({ name, value }, index) => (
          <TextField
            key={name}
            label={SETTINGS[name]}
            value={value}
            step={name === "width" ? "any" : 1}
            autofocus={index === 0}
          />
        ))}
        <ChoiceField label="Bars" value={interval} options={bars} />
        <Swatches color={color} />
        <FormEnd attempt={attempt} submit={id ? "Save" : "Add"} />
      </form>
    </Dialog>
  );
}

function Swatches({ color }: { color: Signal<string | undefined> }) {
  return (
    <div class="field" role="radiogroup" aria-label="Colour">
      <span>Colour</span>
      <div class="swatches">
        {COLORS.map((name) => (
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
