import { useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import { useLongList } from "../controls/longList";
import { REPEATS } from "../controls/presses";
import { tone } from "../format";
import { Icon } from "../Icon";
import { shownSymbol } from "../session/state";
import { type Match, type Screen, SPARKLINE_BARS } from "../wire";
import { Sparkline, useSparklines } from "./Sparkline";
import { matches, order, showMatch, sortBy } from "./scan";
import { columnsOf, type TableColumn } from "./table";

const ROW_PX = 40;

export function ScanTable({ screen }: { screen: Screen }) {
  const rows = matches.value;
  const shown = shownSymbol.value;
  const [first, ...columns] = useMemo(() => columnsOf(screen), [screen]) as [TableColumn, ...TableColumn[]];
  const list = useLongList(rows.length, ROW_PX);
  const closes = useSparklines(
    screen,
    list.indexes.map((index) => (rows[index] as Match).symbol),
  );
  useLayoutEffect(() => list.scroller.ref.current?.scrollTo({ top: 0 }), [rows]);
  useEffect(() => void list.reveal(rows.findIndex(({ symbol }) => symbol === shown)), [shown]);

  return (
    <div class="scan-scroller" {...list.scroller}>
      <table class="scan-table number" aria-rowcount={rows.length + 1}>
        <thead>
          <tr>
            <Heading column={first} />
            <th scope="col" title={`The last ${SPARKLINE_BARS} closes`}>
              <span>{SPARKLINE_BARS} bars</span>
            </th>
            {columns.map((column) => (
              <Heading key={column.key} column={column} />
            ))}
          </tr>
        </thead>
        <tbody {...list.body}>
          {list.indexes.map((index) => {
            const match = rows[index] as Match;
            const { symbol, name } = match;
            return (
              <tr
                key={symbol}
                aria-rowindex={index + 2}
                aria-current={symbol === shown}
                onClick={({ detail }) => detail < 2 && showMatch(symbol)}
                {...list.row(index)}
              >
                <th scope="row">
                  <button type="button" tabIndex={list.tabIndex(index)} title={name}>
                    <strong class="clipped">{symbol}</strong>
                    {name !== symbol && <small class="clipped">{name}</small>}
                  </button>
                </th>
                <td>
                  <Sparkline closes={closes.get(symbol)} />
                </td>
                {columns.map(({ key, text }) => (
                  <td key={key} class={key === "change" ? tone(match.change_percent) : undefined}>
                    {text(match)}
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

function Heading({ column: { key, title, formula } }: { column: TableColumn }) {
  const ascending = order.value?.key === key ? order.value.ascending : null;
  return (
    <th scope="col" aria-sort={ascending === null ? undefined : ascending ? "ascending" : "descending"}>
      <button
        type="button"
        title={formula && `${title}\n${formula}`}
        onClick={() => sortBy(key)}
        {...REPEATS}
      >
        <span>{title}</span>
        {ascending !== null && <Icon name="down" size={12} />}
      </button>
    </th>
  );
}
