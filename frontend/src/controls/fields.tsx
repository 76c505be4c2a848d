/** The labelled rows of a dialog's form. */

import type { Signal } from "@preact/signals";
import type { ComponentProps } from "preact";

export type Choices = readonly (readonly [value: string, text: string])[];

interface ChoiceProps {
  label: string;
  value: Signal<string>;
  options: Choices;
  onChange?(value: string): void;
}

export function ChoiceField({ label, value, options, onChange }: ChoiceProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        class="input"
        aria-label={label}
        value={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.value;
          onChange?.(value.value);
        }}
      >
        {options.map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface TextProps
  extends Pick<ComponentProps<"input">, "autofocus" | "step" | "placeholder" | "maxLength"> {
  label: string;
  value: Signal<string>;
  date?: boolean;
  optional?: boolean;
  hint?: string;
}

/** Text, a date, or with a `step` a number. Its bounds are the server's to judge. */
export function TextField({ label, value, step, date, optional, hint, ...rest }: TextProps) {
  const kind = step
    ? { type: "number" as const, step }
    : date
      ? { type: "date" as const }
      : { type: "text" as const };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        class="input"
        {...kind}
        {...rest}
        aria-label={label}
        required={!optional}
        autocomplete="off"
        spellcheck={false}
        value={value.value}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
      />
      {hint && <small class="hint">{hint}</small>}
    </label>
  );
}
