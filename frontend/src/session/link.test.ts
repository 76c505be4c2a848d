import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Link, SILENCE_MS } from "./link";

let sockets: FakeSocket[];

class FakeSocket {
  onmessage: ((event: { data: string }) => void) | null = null;
  onclose: (() => void) | null = null;
  close = vi.fn();

  constructor() {
    sockets.push(this);
  }

  beat() {
    this.onmessage?.({ data: '{"type": "health", "store": "ok"}' });
  }
}

function connected() {
  const listener = { connected: vi.fn(), frame: vi.fn(), lost: vi.fn() };
  new Link("ws://chart", listener).connect();
  sockets[0]?.beat();
  return listener;
}

beforeEach(() => {
  sockets = [];
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeSocket);
});

afterEach(() => {
  vi.clearAllTimers();
});

test("heartbeats keep a quiet link open", () => {
  const listener = connected();
  for (let beat = 0; beat < 10; beat++) {
    vi.advanceTimersByTime(20_000);
    sockets[0]?.beat();
  }
  expect(listener.lost).not.toHaveBeenCalled();
  expect(listener.connected).toHaveBeenCalledOnce();
});

test("a link that falls silent is replaced without waiting for it to close, and is not heard again", () => {
  const listener = connected();
  vi.advanceTimersByTime(SILENCE_MS + 250);
  expect(listener.lost).toHaveBeenCalledOnce();
  expect(sockets[0]?.close).toHaveBeenCalled();
  sockets[0]?.beat();
  expect(listener.frame).toHaveBeenCalledOnce();
  sockets[1]?.beat();
  expect(listener.connected).toHaveBeenCalledTimes(2);
});

test("retries slow down, but never stop or come more than four seconds apart", () => {
  connected();
  const waits = Array.from({ length: 20 }, () => {
    const closedAt = Date.now();
    sockets.at(-1)?.onclose?.();
    vi.advanceTimersToNextTimer();
    return Date.now() - closedAt;
  });
  expect(sockets).toHaveLength(21);
  expect(waits[0]).toBeLessThanOrEqual(250);
  expect(waits.at(-1)).toBeGreaterThanOrEqual(2_000);
  expect(Math.max(...waits)).toBeLessThanOrEqual(4_000);
});
