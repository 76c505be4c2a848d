/** A card's rows, of any number. Each that has evidence takes the chart there. */

import type { Clock } from "../chart";
import { ROW_PX, useLongList } from "../controls/longList";
import { tone } from "../format";
import type { EvidenceRequest } from "./evidence";
import { isShown, showEvidence } from "./showing";
import { changeText } from "./words";

export interface Field<Row> {
  title: string;
  /** Its least width. */
  px: number;
  text(row: Row): string;
  tone?(row: Row): string;
  /** There is room for it only in an enlarged card. */
  extra?: boolean;
}

interface Props<Row> {
  label: string;
  large: boolean;
  fields: readonly Field<Row>[];
  rows: readonly Row[];
  evidence?(row: Row): EvidenceRequest | undefined;
  /** How many rows show without scrolling. */
  fitting?: number;
}

export function changeField<Row>(
  title: string,
  value: (row: Row) => number | null,
  extra = false,
): Field<Row> {
  return { title, px: 68, text: (row) => changeText(value(row)), tone: (row) => tone(value(row)), extra };
}

export function datePx(clock: Clock): number {
  return clock.intraday ? 128 : 92;
}

export function RowTable<Row>({ label, large, fields, rows, evidence, fitting }: Props<Row>) {
  const list = useLongList(rows.length, ROW_PX);
  const shown = fields.filter(({ extra }) => large || !extra);
  const columns = shown.map(({ px }) => `minmax(${px}px, ${px}fr)`).join(" ");
  // Half a row shows that there are more.
  const maxHeight = `${((fitting ?? (large ? 10 : 4)) + 1.5) * ROW_PX}px`;
  return (
    <div class="history-rows" hidden={rows.length === 0} style={{ maxHeight }} {...list.scroller}>
      <table
        class="number"
        aria-label={label}
        aria-rowcount={rows.length + 1}
        style={{ "--columns": columns }}
      >
        <thead>
          <tr>
            {shown.map(({ title }) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody {...list.body}>
          {list.indexes.map((index) => {
            const row = rows[index] as Row;
            const [first, ...rest] = shown;
            const place = evidence?.(row);
            return (
              <tr
                key={index}
                aria-rowindex={index + 2}
                aria-current={place && isShown(place)}
                onClick={({ detail }) => place && detail < 2 && showEvidence(place)}
                {...list.row(index)}
              >
                <th scope="row">
                  {place ? (
                    <button type="button" title="Show it on the chart" tabIndex={list.tabIndex(index)}>
                      {first?.text(row)}
                    </button>
                  ) : (
                    first?.text(row)
                  )}
                </th>
                {rest.map((field) => (
                  <td key={field.title} class={field.tone?.(row)}>
                    {field.text(row)}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
