import { expect, test } from "vitest";
import { at, times } from "../samples";
import { Clock } from "./clock";

function tick(clock: Clock, time: string, previous: string): string {
  return clock.tick(at(time), clock.weight(at(time), at(previous)));
}

test("on the night that clocks go back, the repeated hour is labelled twice and no day begins in it", () => {
  const clock = new Clock("America/New_York", "30m");
  const labels = times(at("2026-11-01T04:00Z"), 7, 1_800).map((time) =>
    clock.tick(time, clock.weight(time, time - 1_800)),
  );
  expect(labels).toEqual(["Nov", "00:30", "01:00", "01:30", "01:00", "01:30", "02:00"]);
});

test("a day begins at the exchange's midnight, not at UTC's", () => {
  const sydney = new Clock("Australia/Sydney", "1h");
  expect(tick(sydney, "2026-01-13T23:00Z", "2026-01-13T04:00Z")).toBe("14");
  expect(tick(sydney, "2026-01-14T00:00Z", "2026-01-13T23:00Z")).toBe("11:00");
});

test("a zone may be half an hour off", () => {
  expect(new Clock("Asia/Kolkata", "5m").full(at("2026-03-05T03:45Z"))).toBe("Thu Mar 5, 2026 09:15");
});

test.each(["1d", "1wk", "1mo"])("a %s bar keeps its date west of Greenwich", (interval) => {
  expect(new Clock("America/New_York", interval).full(at("2026-06-01"))).toBe("Mon Jun 1, 2026");
});
