import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../../api";
import type { Indicator, Series, SeriesRequest, Trendline } from "../../wire";
import { chartWith, DAY, seriesAt, times } from "../samples";
import { SeriesFeed } from "./feed";

const HELD = seriesAt(times(100 * DAY, 10), { older: true });
const RSI: Indicator = { id: "i1", indicator: "RSI", period: 14 };

function lineFrom(time: number): Trendline {
  const end = { time: 105 * DAY, price: 2 };
  return { id: "d1", type: "trendline", label: null, author: "user", points: [{ time, price: 1 }, end] };
}

/** Its server answers when told to, and pays no heed to an abort. */
function setUp() {
  const asked: { request: SeriesRequest; resolve(series: Series): void; reject(error: Error): void }[] = [];
  const feed = new SeriesFeed({
    fetch: (request) => new Promise((resolve, reject) => asked.push({ request, resolve, reject })),
    dragEnded: async () => {},
    follow() {},
    fetched() {},
    grew() {},
  });
  const answer = async (n: number, outcome: Series | Error) => {
    if (outcome instanceof Error) asked[n]?.reject(outcome);
    else asked[n]?.resolve(outcome);
    await vi.advanceTimersByTimeAsync(0);
  };
  return { feed, asked, answer };
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("a late answer for the previous symbol is dropped", async () => {
  const { feed, answer } = setUp();
  feed.want(chartWith());
  feed.want(chartWith({ symbol: "TSLA" }));
  await answer(1, { ...HELD, symbol: "TSLA" });
  await answer(0, HELD);
  expect(feed.state).toMatchObject({ series: { symbol: "TSLA" } });
});

test("drawings, style, scale and colour cause no fetch", async () => {
  const { feed, asked, answer } = setUp();
  feed.want(chartWith({ indicators: [RSI] }));
  await answer(0, HELD);
  const indicators = [{ ...RSI, color: "red" }];
  feed.want(chartWith({ indicators, style: "line", scale: "log", drawings: [lineFrom(101 * DAY)] }));
  expect(asked).toHaveLength(1);
});

test("a line that a formula reads is sent with the scale, and moving either fetches again", async () => {
  const { feed, asked, answer } = setUp();
  const indicators = [{ id: "i1", indicator: "FORMULA", period: null, formula: 'close > line("d1")' }];
  const [line, moved] = [lineFrom(101 * DAY), lineFrom(102 * DAY)];
  feed.want(chartWith({ indicators, drawings: [line] }));
  await answer(0, HELD);
  feed.want(chartWith({ indicators, drawings: [line, { ...moved, id: "d12" }] }));
  feed.want(chartWith({ indicators, drawings: [moved] }));
  feed.want(chartWith({ indicators, drawings: [moved], scale: "log" }));
  expect(asked.map(({ request }) => [request.drawings, request.scale])).toEqual([
    [[line], "linear"],
    [[moved], "linear"],
    [[moved], "log"],
  ]);
});

test("a trendline that starts before the bars held fetches back to its anchor, once", async () => {
  const { feed, asked, answer } = setUp();
  const chart = chartWith({ drawings: [lineFrom(5 * DAY)] });
  feed.want(chartWith());
  await answer(0, HELD);
  feed.want(chart);
  await answer(1, HELD);
  feed.want(chart);
  expect(asked.map(({ request }) => request.reach)).toEqual([null, 5 * DAY]);
});

test("adding an indicator keeps the older pages that were scrolled to", async () => {
  const { feed, asked, answer } = setUp();
  feed.want(chartWith());
  await answer(0, HELD);
  void feed.page("older");
  void feed.page("older");
  await answer(1, seriesAt(times(90 * DAY, 10)));
  feed.want(chartWith({ indicators: [RSI] }));
  expect(asked.slice(1).map(({ request }) => request)).toMatchObject([
    { before: 100 * DAY },
    { reach: 90 * DAY },
  ]);
});

test("an older page of the previous symbol is dropped", async () => {
  const { feed, answer } = setUp();
  feed.want(chartWith());
  await answer(0, HELD);
  void feed.page("older");
  feed.want(chartWith({ symbol: "TSLA" }));
  await answer(2, { ...HELD, symbol: "TSLA" });
  await answer(1, seriesAt(times(90 * DAY, 10)));
  expect(feed.state).toMatchObject({ series: { time: HELD.time } });
});

test("missing prices are asked for again until they come, and a refusal is not", async () => {
  const { feed, asked, answer } = setUp();
  feed.want(chartWith());
  await answer(0, new ApiError(503, "Yahoo is down."));
  expect(feed.state).toEqual({ kind: "failed", message: "Yahoo is down.", retrying: true });
  await vi.advanceTimersByTimeAsync(60_000);
  await answer(1, new ApiError(422, "No such symbol."));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(asked).toHaveLength(2);
});

test("a price that comes during a fetch is not lost", async () => {
  const { feed, answer } = setUp();
  feed.want(chartWith());
  feed.live(seriesAt(times(109 * DAY, 2)));
  await answer(0, HELD);
  expect(feed.state).toMatchObject({ series: { time: times(100 * DAY, 11) } });
});

test("live bars that repeat those held leave the series alone, and a new close does not", async () => {
  const { feed, answer } = setUp();
  feed.want(chartWith());
  await answer(0, HELD);
  const { state } = feed;
  const repeat = seriesAt(times(108 * DAY, 2), { shown: HELD.shown, base: HELD.base, as_of: 5 });
  feed.live(repeat);
  expect(feed.state).toBe(state);
  feed.live({ ...repeat, close: [101, 102] });
  expect(feed.state).toMatchObject({ series: { close: [...HELD.close.slice(1), 102] } });
});
