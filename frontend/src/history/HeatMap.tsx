/** A year to a row and a month to a column, with each month's record underneath. */

import { useState } from "preact/hooks";
import { MONTHS, NO_VALUE, price } from "../format";
import { phone } from "../panels";
import type { Return, Returns } from "../wire";
import { ofPeriod } from "./evidence";
import { byYear, tallyOf } from "./periods";
import { isShown, showEvidence } from "./showing";

const STRONGEST_PERCENT = 62;
const MONTHS_A_KEY: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: 12, ArrowDown: -12 };

export function HeatMap({
  result,
  months,
  large,
}: {
  result: Returns;
  months: readonly Return[];
  large: boolean;
}) {
  const [focused, setFocused] = useState(months.at(-1)?.period);
  const roomy = large && !phone.value;
  const years = byYear(months);
  const tallies = MONTHS.map((_, month) => tallyOf(years, month));
  const full = fullColourAt(months);

  function onKeyDown(event: KeyboardEvent) {
    const step = event.altKey ? undefined : MONTHS_A_KEY[event.key];
    const next = step && months[months.findIndex(({ period }) => period === focused) + step];
    if (!next) return;
    event.preventDefault();
    (event.currentTarget as Element).querySelector<HTMLElement>(`[data-period="${next.period}"]`)?.focus();
  }

  function cell(row: Return) {
    const evidence = ofPeriod(result, row);
    const label = `${evidence.title}${row.partial ? " (in part)" : ""}`;
    return (
      <button
        type="button"
        class={row.partial && "partial"}
        style={{ background: shade(row.change_percent, full) }}
        title={label}
        aria-label={label}
        aria-current={isShown(evidence)}
        data-period={row.period}
        tabIndex={row.period === focused ? 0 : -1}
        onFocus={() => setFocused(row.period)}
        onClick={() => showEvidence(evidence)}
      >
        {price(row.change_percent, roomy ? 1 : 0)}
      </button>
    );
  }

  const mean = (value: number | null) =>
    value === null ? NO_VALUE : price(value, roomy ? 2 : Math.abs(value) < 9.95 ? 1 : 0);
  return (
    <figure class={roomy ? "heat-map roomy" : "heat-map"}>
      <div class="heat-cells">
        <table class="number" aria-label="Change in each month, in per cent" onKeyDown={onKeyDown}>
          <thead>
            <tr>
              <td>%</td>
              {MONTHS.map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {years.map(({ year, months: rows }) => (
              <tr key={year}>
                <th scope="row">{year}</th>
                {rows.map((row, month) => (
                  <td key={month}>{row && cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
          <tfoot>
            <TallyRow name="Mean" figures={tallies.map((tally) => mean(tally.mean))} />
            <TallyRow name="Rose" figures={tallies.map(({ rose }) => rose)} />
            <TallyRow name="Out of" figures={tallies.map(({ count }) => count)} />
          </tfoot>
        </table>
      </div>
      <ColourKey full={full} anyPartial={months.some(({ partial }) => partial)} />
    </figure>
  );
}

function TallyRow({ name, figures }: { name: string; figures: readonly (string | number)[] }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {figures.map((figure, month) => (
        <td key={month}>{figure}</td>
      ))}
    </tr>
  );
}

function ColourKey({ full, anyPartial }: { full: number; anyPartial: boolean }) {
  const background = `linear-gradient(90deg, ${[-full, 0, full].map((value) => shade(value, full)).join()})`;
  return (
    <figcaption class="plot-keys number">
      <span>
        −{full}% <i class="scale" style={{ background }} /> +{full}%
      </span>
      {anyPartial && (
        <span>
          <i class="partial" /> Part month, not counted
        </span>
      )}
    </figcaption>
  );
}

/** One wild month should not leave all the others pale. */
function fullColourAt(months: readonly Return[]): number {
  const sizes = months.map(({ change_percent }) => Math.abs(change_percent)).sort((a, b) => a - b);
  return Math.max(1, Math.round(sizes[Math.floor(sizes.length * 0.9)] ?? 0));
}

function shade(change: number, full: number): string {
  const strength = Math.round(Math.min(1, Math.abs(change) / full) * STRONGEST_PERCENT);
  return `color-mix(in srgb, var(${change > 0 ? "--up" : "--down"}) ${strength}%, transparent)`;
}
