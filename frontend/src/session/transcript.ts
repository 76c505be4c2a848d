/** The turns of a conversation, and the sentences of this tab that still await an answer. */

import { signal } from "@preact/signals";
import {
  type DeltaFrame,
  type Exchange,
  KEPT_TURNS,
  type QueryFrame,
  type Reply,
  type ToolFrame,
  type TurnFrame,
} from "../wire";

export type Turn = { id: string; query: string; number?: number } & (
  | { phase: "waiting" }
  | { phase: "running"; commands: string[]; tool: string | null; text: string }
  | { phase: "refused"; reason: string }
  | { phase: "answered"; exchange: Exchange }
);

type Running = Extract<Turn, { phase: "running" }>;
type Sentence = QueryFrame & { request_id: string };

interface Unanswered {
  sentence: Sentence;
  resolve(reply: Reply): void;
  reject(reason: Error): void;
}

export class Transcript {
  readonly turns = signal<readonly Turn[]>([]);
  /** The newest turn that this tab saw happen, as opposed to those that it fetched. */
  readonly latest = signal<Turn | null>(null);
  private readonly unanswered = new Map<string, Unanswered>();
  private paused = true;

  constructor(private readonly send: (sentence: Sentence) => void) {}

  get running(): boolean {
    return this.turns.value.some(({ phase }) => phase === "running");
  }

  ask(sentence: Sentence): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const entry = { sentence, resolve, reject };
      this.unanswered.set(sentence.request_id, entry);
      if (this.paused) this.hold(entry);
      else this.post(entry);
    });
  }

  /** The server cannot answer. What it has not answered is sent again, under the same id, on `resume`. */
  pause(): void {
    this.paused = true;
    for (const entry of this.unanswered.values()) this.hold(entry);
  }

  resume(): void {
    if (!this.paused) return;
    this.paused = false;
    for (const entry of this.unanswered.values()) this.post(entry);
  }

  progress(frame: TurnFrame | ToolFrame | DeltaFrame): void {
    const turn = this.turns.value.find(({ id }) => id === frame.request_id);
    if (frame.type === "turn") {
      if (turn?.phase !== "answered")
        this.put({ ...running(frame.request_id, frame.query), number: frame.number });
    } else if (turn?.phase === "running") {
      if (frame.type === "tool") this.put({ ...turn, tool: frame.name });
      else this.put({ ...turn, tool: null, text: turn.text + frame.text });
    }
  }

  /** Commands do not name their turn. They go to the first that is running, until its reply lists its own. */
  applied(commands: readonly string[]): void {
    const turn = this.turns.value.find(({ phase }) => phase === "running");
    if (turn?.phase === "running" && commands.length > 0) {
      this.put({ ...turn, commands: [...turn.commands, ...commands] });
    }
  }

  answer(reply: Reply): void {
    this.put(answered(reply));
    this.takeUnanswered(reply.request_id)?.resolve(reply);
  }

  refuse(id: string, reason: string): void {
    const query = this.unanswered.get(id)?.sentence.query;
    if (query === undefined) return;
    this.put({ id, query, phase: "refused", reason });
    this.takeUnanswered(id)?.reject(new Error(reason));
  }

  /** Takes back a sentence that is waiting to be sent. */
  withdraw(id: string): void {
    this.turns.value = this.turns.value.filter((turn) => turn.id !== id);
    this.takeUnanswered(id)?.reject(new Error("The sentence was taken back."));
  }

  /** Takes the server's record, keeping this tab's open sentences and whatever happened meanwhile. */
  async reload(fetchRecord: () => Promise<readonly Exchange[]>): Promise<void> {
    const before = new Set(this.turns.value);
    const record = (await fetchRecord()).map(answered);
    const recorded = new Set(record.map(({ id }) => id));
    const newer = this.turns.value.filter(
      (turn) => !recorded.has(turn.id) && (this.unanswered.has(turn.id) || !before.has(turn)),
    );
    this.turns.value = inOrder([...record, ...newer]);
  }

  private post(entry: Unanswered): void {
    const ids = [...this.unanswered.keys()];
    this.send({ ...entry.sentence, after: ids[ids.indexOf(entry.sentence.request_id) - 1] });
    this.put(running(entry.sentence.request_id, entry.sentence.query));
  }

  private hold(entry: Unanswered): void {
    this.put({ id: entry.sentence.request_id, query: entry.sentence.query, phase: "waiting" });
  }

  private takeUnanswered(id: string): Unanswered | undefined {
    const entry = this.unanswered.get(id);
    this.unanswered.delete(id);
    return entry;
  }

  private put(turn: Turn): void {
    const turns = this.turns.value;
    const place = turns.findIndex(({ id }) => id === turn.id);
    this.turns.value = inOrder(place < 0 ? [...turns, turn].slice(-KEPT_TURNS) : turns.with(place, turn));
    if (turn === this.turns.value.at(-1)) this.latest.value = turn;
  }
}

/** Whether a replay at `clock` must hide it. The turn that moved the replay there is shown. */
export function sawLater(turn: Turn, clock: number | null): boolean {
  if (clock === null || turn.phase !== "answered") return false;
  const { replay, tool_calls } = turn.exchange;
  const onlyMoved = tool_calls.every(({ name }) => /^(load_chart|(set|step)_replay)$/.test(name));
  const arrived = onlyMoved ? (tool_calls.at(-1)?.result as { time?: number } | null)?.time : null;
  return (arrived ?? replay ?? Infinity) > clock;
}

/** The server's order. A sentence that it has yet to take comes last, and one that it refused stays put. */
function inOrder(turns: readonly Turn[]): Turn[] {
  let last = 0;
  const placed = turns.map((turn) => {
    last = turn.number ?? last;
    return { turn, place: turn.number ?? (turn.phase === "refused" ? last : Number.MAX_SAFE_INTEGER) };
  });
  return placed.sort((one, other) => one.place - other.place).map(({ turn }) => turn);
}

function running(id: string, query: string): Running {
  return { id, query, phase: "running", commands: [], tool: null, text: "" };
}

function answered(exchange: Exchange): Turn {
  return {
    id: exchange.request_id,
    query: exchange.query,
    number: exchange.number,
    phase: "answered",
    exchange,
  };
}
