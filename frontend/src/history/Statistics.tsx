/** A card's few headline figures: by themselves, or beside those that they should be judged against. */

import { tone } from "../format";
import { changeText } from "./words";

/** A number is a change in per cent, and is coloured by its sign. */
type Statistic = string | number | null;

export function Statistics({ figures }: { figures: readonly (readonly [string, Statistic])[] }) {
  return (
    <dl class="history-figures number">
      {figures.map(([name, figure]) => (
        <div key={name}>
          <dt class="muted">{name}</dt>
          <dd {...written(figure)} />
        </div>
      ))}
    </dl>
  );
}

interface Props {
  label: string;
  headings: readonly [string, string];
  rows: readonly (readonly [string, Statistic, Statistic])[];
}

export function SideBySide({ label, headings, rows }: Props) {
  return (
    <table class="history-against number" aria-label={label}>
      <thead>
        <tr>
          <td />
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, own, other]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td {...written(own)} />
            <td {...written(other)} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function written(figure: Statistic) {
  return typeof figure === "string"
    ? { children: figure }
    : { class: tone(figure), children: changeText(figure) };
}
