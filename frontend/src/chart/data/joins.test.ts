import { expect, test } from "vitest";
import type { Series } from "../../wire";
import { plotted, seriesAt } from "../samples";
import { withLive, withOlder } from "./joins";

function minutes(numbers: number[], close: number, changes: Partial<Series> = {}): Series {
  const column = numbers.map(() => close);
  const compare = [{ symbol: "MSFT", close: column, base: 1, problem: null }];
  return seriesAt(
    numbers.map((n) => n * 60),
    { close: column, lines: { i1: { value: column } }, compare, ...changes },
  );
}

test("live bars replace those that they overlap, in every column", () => {
  const outcome = withLive(minutes([1, 2, 3], 10, { older: false }), minutes([3, 4], 11, { older: true }));
  const column = [10, 10, 11, 11];
  expect(outcome).toMatchObject({
    from: 2,
    series: {
      time: [60, 120, 180, 240],
      close: column,
      lines: { i1: { value: column } },
      compare: [{ close: column }],
      older: false,
    },
  });
});

test("an update for an earlier minute, or an earlier price in this one, is ignored", () => {
  const held = minutes([1, 2, 3], 10);
  const earlierPrice = minutes([2, 3], 11, { quote: { ...held.quote, as_of: held.quote.as_of - 1 } });
  expect(withLive(held, minutes([1, 2], 11, { quote: held.quote })).kind).toBe("ignored");
  expect(withLive(held, earlierPrice).kind).toBe("ignored");
});

test.each<Partial<Series>>([{ symbol: "TSLA" }, { interval: "5m" }, { lines: {} }, { compare: [] }])(
  "an update for another chart is ignored: %o",
  (changes) => expect(withLive(minutes([1, 2], 10), minutes([2, 3], 11, changes)).kind).toBe("ignored"),
);

test("a plot's problem outlasts live bars until they bring it a value", () => {
  const held = plotted({ value: { values: [null, null] } }, { problem: "It has no value." });
  const after = (last: number | null) => withLive(held, plotted({ value: { values: [null, last] } }));
  expect(after(null)).toMatchObject({ series: { plots: { i1: { problem: "It has no value." } } } });
  expect(after(5)).toMatchObject({ series: { plots: { i1: { problem: null } } } });
});

test("missed bars and rewritten history are not joined", () => {
  const held = minutes([1, 2, 3], 10);
  expect(withLive(held, minutes([7, 8], 11)).kind).toBe("apart");
  expect(withLive(held, minutes([2, 3], 11, { open: [25, 25] })).kind).toBe("apart");
});

test("an older page goes in front without repeating a bar, and the percent base stays", () => {
  const held = minutes([3, 4], 10, { older: true });
  expect(withOlder(held, minutes([1, 2, 3], 9))).toMatchObject({
    time: [60, 120, 180, 240],
    lines: { i1: { value: [9, 9, 10, 10] } },
    base: held.base,
    older: false,
  });
});
