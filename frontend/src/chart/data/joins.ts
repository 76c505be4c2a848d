/** Adding older pages and live bars to the series that is held. */

import type { Series } from "../../wire";
import { barAt } from "./timeline";

/** Live bars use up the times ahead, which only a fetch brings. */
const FEWEST_AHEAD = 250;

/** The first `count` bars of `head`, then all of `tail`, whose other fields are kept. */
function splice(head: Series, count: number, tail: Series): Series {
  const join = <T>(first: readonly T[], second: readonly T[]) => first.slice(0, count).concat(second);
  const blank = () => new Array<null>(count).fill(null);
  const lines = Object.entries(tail.lines).map(([id, named]) => [
    id,
    Object.fromEntries(
      Object.entries(named).map(([name, line]) => [name, join(head.lines[id]?.[name] ?? blank(), line)]),
    ),
  ]);
  return {
    ...tail,
    time: join(head.time, tail.time),
    open: join(head.open, tail.open),
    high: join(head.high, tail.high),
    low: join(head.low, tail.low),
    close: join(head.close, tail.close),
    volume: join(head.volume, tail.volume),
    extended: join(head.extended, tail.extended),
    older: head.older,
    ahead: tail.ahead.length ? tail.ahead : head.ahead.filter((time) => time > (tail.time.at(-1) ?? 0)),
    lines: Object.fromEntries(lines),
    compare: tail.compare.map((other) => {
      const earlier = head.compare.find(({ symbol }) => symbol === other.symbol);
      return { ...other, close: join(earlier?.close ?? blank(), other.close) };
    }),
  };
}

export function withOlder(held: Series, page: Series): Series {
  const count = barAt(page.time, (held.time[0] as number) - 1) + 1;
  return count ? splice(page, count, held) : { ...held, older: false };
}

export function withNewer(held: Series, page: Series): Series {
  const { shown, base, compare } = held;
  const joined = splice(held, held.time.length, page);
  return {
    ...joined,
    shown,
    base,
    compare: joined.compare.map((other, n) => ({ ...other, base: compare[n]?.base ?? null })),
  };
}

type LiveOutcome =
  /** The bars from row `from` on are new or changed. */
  | { kind: "merged"; series: Series; from: number }
  /** It is older than what is held, belongs to another chart, or lies beyond the bars fetched so far. */
  | { kind: "ignored" }
  /** It is newer but does not continue what is held: bars were missed, or history was rewritten. */
  | { kind: "apart" };

export function withLive(held: Series, live: Series): LiveOutcome {
  const [first, last] = [live.time[0], live.time.at(-1)];
  if (held.newer || first === undefined || last === undefined || contents(live) !== contents(held))
    return { kind: "ignored" };
  if (last < (held.time.at(-1) as number) || live.quote.as_of < held.quote.as_of) return { kind: "ignored" };

  const from = barAt(held.time, first);
  const overlaps = from >= 0 && held.time.slice(from).every((time, row) => time === live.time[row]);
  const sameJumps = String(live.jumps.map(({ day }) => day)) === String(held.jumps.map(({ day }) => day));
  const sameComparisons = live.compare.every((other, n) => !other.problem === !held.compare[n]?.problem);
  if (
    !overlaps ||
    held.open[from] !== live.open[0] ||
    held.source !== live.source ||
    !sameComparisons ||
    !sameJumps
  ) {
    return { kind: "apart" };
  }
  const series = withProblems(splice(held, from, live), held);
  const runsOut = held.ahead.length >= FEWEST_AHEAD && series.ahead.length < FEWEST_AHEAD;
  return runsOut ? { kind: "apart" } : { kind: "merged", series, from };
}

/** Whether live bars, merged from row `from` on, brought nothing new. */
export function isUnchanged(held: Series, merged: Series, from: number): boolean {
  const fromRow = (_: string, value: unknown) =>
    Array.isArray(value) && value.length >= held.time.length ? value.slice(from) : value;
  const text = (series: Series) => JSON.stringify({ ...series, as_of: 0, ahead: null }, fromRow);
  return text(held) === text(merged);
}

/** A few live bars cannot tell that a plot has no value at all, so what the whole series said stands. */
function withProblems(joined: Series, held: Series): Series {
  const plots = Object.entries(joined.plots).map(([id, plot]) => {
    const [main = []] = Object.values(joined.lines[id] ?? {});
    const problem = plot.problem ?? (main.at(-1) === null ? held.plots[id]?.problem : null) ?? null;
    return [id, { ...plot, problem }];
  });
  return { ...joined, plots: Object.fromEntries(plots) };
}

function contents({ symbol, interval, lines, plots, compare }: Series): string {
  const names = Object.entries(lines).map(([id, named]) => [id, plots[id]?.title, Object.keys(named)]);
  return JSON.stringify([symbol, interval, names, compare.map((other) => other.symbol)]);
}
