/** The labelled rows of a dialog's form. */

import type { Signal } from "@preact/signals";
import type { ComponentProps } from "preact";

interface ChoiceProps {
  label: string;
  value: Signal<string>;
  options: readonly (readonly [value: string, text: string])[];
}

export function ChoiceField({ label, value, options }: ChoiceProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <select
        class="input"
        aria-label={label}
        value={value.value}
        onChange={(event) => {
          value.value = event.currentTarget.value;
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

interface TextProps extends Pick<ComponentProps<"input">, "autofocus" | "step"> {
  label: string;
  value: Signal<string>;
}

/** Text, or with a `step` a number. Its bounds are the server's to judge. */
export function TextField({ label, value, step, autofocus }: TextProps) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        class="input"
        {...(step ? { type: "number" as const, step } : { type: "text" as const })}
        required
        autofocus={autofocus}
        autocomplete="off"
        spellcheck={false}
        value={value.value}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => {
          value.value = event.currentTarget.value;
        }}
      />
    </label>
  );
}
