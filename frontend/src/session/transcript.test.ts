import { expect, test } from "vitest";
import type { Exchange, Reply } from "../wire";
import { Transcript } from "./transcript";

const reply = (request_id: string) => ({ request_id, query: request_id, text: "Done." }) as Reply;

function online() {
  const sent: string[] = [];
  const transcript = new Transcript(({ request_id }) => sent.push(request_id));
  transcript.resume();
  const ask = (id: string) => transcript.ask({ type: "query", query: id, request_id: id });
  const phases = () => transcript.turns.value.map(({ id, phase }) => `${id} ${phase}`);
  return { transcript, sent, ask, phases };
}

test("an unanswered sentence is sent again under the same id, and an answered one is not", async () => {
  const { transcript, sent, ask, phases } = online();
  ask("a");
  transcript.answer(reply("a"));
  const answer = ask("b");
  transcript.pause();
  expect(phases()).toEqual(["a answered", "b waiting"]);
  transcript.resume();
  transcript.answer(reply("b"));
  expect(sent).toEqual(["a", "b", "b"]);
  expect(phases()).toEqual(["a answered", "b answered"]);
  expect((await answer).request_id).toBe("b");
});

test("sentences typed offline are sent in order, and shown in the order that the server gives", () => {
  const { transcript, sent, ask, phases } = online();
  transcript.pause();
  ask("a");
  ask("b");
  transcript.resume();
  ask("c");
  expect(sent).toEqual(["a", "b", "c"]);
  for (const [number, request_id] of ["theirs", "a", "also theirs", "b"].entries())
    transcript.progress({ type: "turn", request_id, query: request_id, number: number + 1 });
  expect(phases().map((phase) => phase.replace(" running", ""))).toEqual([
    "theirs",
    "a",
    "also theirs",
    "b",
    "c",
  ]);
});

test("online, a new sentence does not wait for the one that is running", () => {
  const { sent, ask } = online();
  ask("a");
  ask("b");
  expect(sent).toEqual(["a", "b"]);
});

test("a sentence that was taken back is never sent", async () => {
  const { transcript, sent, ask, phases } = online();
  transcript.pause();
  const answer = ask("a");
  transcript.withdraw("a");
  transcript.resume();
  expect([sent, phases()]).toEqual([[], []]);
  await expect(answer).rejects.toThrow("taken back");
});

test("a refused sentence stays on show with the reason", async () => {
  const { transcript, ask } = online();
  const answer = ask("a");
  transcript.refuse("a", "Too many.");
  expect(transcript.turns.value).toEqual([{ id: "a", query: "a", phase: "refused", reason: "Too many." }]);
  await expect(answer).rejects.toThrow("Too many.");
});

test("a turn from elsewhere shows its commands, tool and text as they come", () => {
  const { transcript } = online();
  transcript.progress({ type: "turn", request_id: "x", query: "why?", number: 1 });
  transcript.progress({ type: "delta", request_id: "x", text: "Let me " });
  transcript.progress({ type: "delta", request_id: "x", text: "look." });
  transcript.progress({ type: "tool", request_id: "x", name: "load_chart" });
  transcript.applied(["LOAD:TSLA"]);
  expect(transcript.turns.value).toMatchObject([
    { query: "why?", text: "Let me look.", tool: "load_chart", commands: ["LOAD:TSLA"] },
  ]);
});

test("the server's record replaces old turns, but not open sentences or turns newer than it", async () => {
  const { transcript, ask, phases } = online();
  transcript.answer(reply("of a lost epoch"));
  transcript.progress({ type: "turn", request_id: "of a dead server", query: "", number: 1 });
  ask("open");
  await transcript.reload(async (): Promise<Exchange[]> => {
    transcript.answer(reply("newer"));
    return [reply("recorded")];
  });
  expect(phases()).toEqual(["recorded answered", "open running", "newer answered"]);
});
