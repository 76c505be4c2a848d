/** A scan's matches as columns: what each holds, how it is written, and how it sorts. */

import { decimalsFor } from "../chart/data/prices";
import { asCsv } from "../files/csv";
import { compact, NO_VALUE, percent, price } from "../format";
import type { Column, Failure, Match, Screen } from "../wire";

export interface TableColumn {
  key: string;
  title: string;
  formula?: string;
  value(match: Match): string | number | null;
  text(match: Match): string;
}

export interface Order {
  key: string;
  ascending: boolean;
}

export function columnsOf({ columns }: Screen): TableColumn[] {
  return [
    { key: "symbol", title: "Symbol", value: ({ symbol }) => symbol, text: ({ symbol }) => symbol },
    {
      key: "price",
      title: "Price",
      value: (match) => match.price,
      text: (match) => price(match.price, decimalsOf(match.price)),
    },
    {
      key: "change",
      title: "Change",
      value: (match) => match.change_percent,
      text: ({ change_percent }) => (change_percent === null ? NO_VALUE : percent(change_percent)),
    },
    ...columns.map(({ formula, title, unit }, place): TableColumn => {
      const value = (match: Match) => match.terms[place] ?? null;
      return {
        key: `=${formula}`,
        title,
        formula,
        value,
        text: (match) => termText(value(match), unit, match),
      };
    }),
  ];
}

/** How the server has sorted them, if by a column. */
export function orderOf({ sort, ascending, columns }: Screen): Order | null {
  if (sort === "close") return { key: "price", ascending };
  return columns.some(({ formula }) => formula === sort) ? { key: `=${sort}`, ascending } : null;
}

/** A row with no value comes last either way. */
export function sorted(screen: Screen, order: Order | null): readonly Match[] {
  const column = columnsOf(screen).find(({ key }) => key === order?.key);
  if (!column || !order) return screen.matches;
  return screen.matches.toSorted((one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (Number(a > b) - Number(a < b)) * (order.ascending ? 1 : -1);
  });
}

/** Symbols that failed for the same reason share it, even where it starts with each one's own name. */
export function byReason(failed: readonly Failure[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const { symbol, problem } of failed) {
    const rest = problem.startsWith(symbol) ? problem.slice(symbol.length) : "";
    const reason = /^('s)? /.test(rest) ? `It${rest.replace(/^'/, "")}` : problem;
    if (!groups.get(reason)?.push(symbol)) groups.set(reason, [symbol]);
  }
  return groups;
}

export function matchesAsCsv({ columns }: Screen, rows: readonly Match[]): string {
  return asCsv([
    ["Symbol", "Name", "Price", "Change %", ...columns.map(({ formula }) => formula)],
    ...rows.map((row) => [row.symbol, row.name, row.price, row.change_percent, ...row.terms]),
  ]);
}

/** A match does not say how many decimals its symbol has, so a small price keeps those that it came with. */
function decimalsOf(last: number): number {
  if (last < 1) return decimalsFor(last / 10, 2);
  return last < 10 && Math.abs(last - Number(last.toFixed(2))) > 1e-6 ? 4 : 2;
}

function termText(value: number | null, unit: Column["unit"], match: Match): string {
  if (value === null) return NO_VALUE;
  switch (unit) {
    case "condition":
      return value ? "Yes" : "No";
    case "price":
      return price(value, decimalsOf(match.price));
    case "distance":
      return price(value, decimalsFor(value, decimalsOf(match.price)));
    case "volume":
      return compact(value);
    case "percent":
      return `${price(value, 2)}%`;
    case "plain":
      if (Math.abs(value) >= 1e6) return compact(value);
      return price(value, Number.isInteger(value) ? 0 : decimalsFor(value, 2));
  }
}
