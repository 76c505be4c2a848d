/** Joins the socket to the page's state, and catches up after every outage. */

import { batch } from "@preact/signals";
import { get, messageOf } from "../api";
import { warn } from "../controls/Toasts";
import type { About, ErrorFrame, Exchange, Reply, SeriesRequest, ServerFrame, StateFrame } from "../wire";
import { sessionId, sessionPath } from "./id";
import { Link } from "./link";
import {
  about,
  alertsVersion,
  drawnSeq,
  frame,
  health,
  liveByChart,
  newestReply,
  progress,
  revision,
  setForChart,
  storeAdvice,
  tabView,
} from "./state";
import { Transcript } from "./transcript";

const scheme = location.protocol === "https:" ? "wss:" : "ws:";
const link = new Link(`${scheme}//${location.host}/ws/${sessionId}`, {
  frame: receive,
  connected() {
    for (const [chart, series] of followed) follow(chart, series);
  },
  lost() {
    storeAdvice.value = null;
    interrupt("offline");
    // A socket cannot tell a lapsed sign-in from a server that is down. An HTTP call can, and reloads.
    get("/api/about").catch(() => {});
  },
});
const followed = new Map<number, SeriesRequest>();

export const transcript = new Transcript((sentence) => link.send(sentence));

export function connect(): void {
  link.connect();
  addEventListener("online", retryNow);
  addEventListener("offline", () => link.drop());
  document.addEventListener("visibilitychange", retryNow);
}

export function retryNow(): void {
  link.connect();
}

export function ask(query: string, spoken: boolean): Promise<Reply> {
  // Not crypto.randomUUID, which a page served over plain HTTP to a phone does not have.
  const request_id = [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("");
  return transcript.ask({ type: "query", query, request_id, view: tabView(), spoken });
}

/** Asks a sentence whose reply, or refusal, only the conversation needs to show. */
export function say(query: string): void {
  ask(query, false).catch(() => {});
}

export function stop(): void {
  link.send({ type: "stop" });
}

export function follow(chart: number, series: SeriesRequest | null): void {
  if (series) followed.set(chart, series);
  else followed.delete(chart);
  link.send({ type: "follow", series, chart });
}

export function reportRendered(seq: number, error: string | null): void {
  drawnSeq.value = seq;
  link.send({ type: "rendered", seq, error });
}

function receive(received: ServerFrame): void {
  switch (received.type) {
    case "state":
      batch(() => takeState(received));
      break;
    case "turn":
    case "tool":
    case "delta":
      transcript.progress(received);
      break;
    case "reply":
      transcript.answer(received);
      newestReply.value = received;
      break;
    case "progress":
      progress.value = received.done < received.total ? received : null;
      break;
    case "live":
      setForChart(liveByChart, received.chart, received.series);
      break;
    case "alerts":
      alertsVersion.value++;
      break;
    case "health":
      storeAdvice.value = received.message ?? null;
      if (received.store === "away") interrupt("store_away");
      else if (health.value !== "ok") catchUp();
      break;
    case "error":
      takeError(received);
      break;
    default:
      received satisfies never;
  }
}

function takeState(state: StateFrame): void {
  // A new epoch is a new session under the old name, so the conversation on show is not its own.
  if (!storeAdvice.value && (health.value !== "ok" || state.epoch !== frame.value?.epoch)) catchUp();
  frame.value = state;
  transcript.applied(state.commands);
}

function takeError({ status, message, request_id }: ErrorFrame): void {
  if (status === 503 && request_id) interrupt("store_away");
  else if (request_id) transcript.refuse(request_id, message);
  else warn(message);
}

function interrupt(cause: "offline" | "store_away"): void {
  health.value = cause;
  progress.value = null;
  transcript.pause();
}

function catchUp(): void {
  if (frame.value) revision.value++;
  health.value = "ok";
  liveByChart.value = {};
  transcript.resume();
  Promise.all([
    transcript.reload(() => get<Exchange[]>(`${sessionPath}/conversation`)),
    get<About>("/api/about").then((answer) => {
      about.value = answer;
    }),
  ]).catch((error) => warn(`The conversation could not be loaded. ${messageOf(error)}`));
}
