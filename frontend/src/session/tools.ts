/** Buttons change the chart as sentences do: by calling the server's tools. */

import { post } from "../api";
import { inform, warn, warnOf } from "../controls/Toasts";
import type { ToolOutcome } from "../wire";
import { sessionPath } from "./id";
import { frame, health } from "./state";

type Arguments = Record<string, unknown>;

let lastChange: Promise<unknown> = Promise.resolve();

function call(name: string, args: Arguments): Promise<ToolOutcome> {
  return post(`${sessionPath}/tools/${name}`, args);
}

/** Runs a tool that changes nothing. */
export async function read<Result>(name: string, args: Arguments = {}): Promise<Result> {
  return (await call(name, args)).result as Result;
}

/** Changes wait their turn, so that a slow load cannot land on top of the click that followed it. */
export function change(name: string, args: Arguments = {}): Promise<ToolOutcome> {
  const outcome = changeInBackground(name, args);
  // Offline it fails at once, and must not let the next change overtake those that are under way.
  if (health.value !== "offline") lastChange = outcome;
  return outcome;
}

/** For work on a whole list, which can take minutes. It waits its turn, but holds up nothing after it. */
export function changeInBackground(name: string, args: Arguments): Promise<ToolOutcome> {
  // Queued behind a request on a dead link, a click would take effect minutes later.
  if (health.value === "offline")
    return Promise.reject(new Error("The page is offline. Nothing was changed."));
  const run = () => call(name, args).then((outcome) => announce(name, outcome));
  return lastChange.then(run, run);
}

/** Most changes are plain to see. These are not: what undo took back, and what went with a line or a chart. */
function announce(name: string, outcome: ToolOutcome): ToolOutcome {
  const gone = (outcome.result ?? {}) as { alerts_removed?: number; charts_closed?: number };
  if (gone.alerts_removed || gone.charts_closed) tellWithUndo(outcome);
  else if (name === "undo" || name === "redo") inform(outcome.text);
  return outcome;
}

export function tellWithUndo({ text, seq }: ToolOutcome): void {
  const undo = () =>
    (frame.value?.seq ?? 0) > seq
      ? warn("The chart has changed since. Use the Undo button to go back step by step.")
      : press("undo");
  inform(text, { label: "Undo", run: undo });
}

/** A change whose refusal is shown as a toast, and then thrown for the caller to undo its preview. */
export function changeOrWarn(name: string, args: Arguments = {}): Promise<ToolOutcome> {
  return change(name, args).catch((error) => {
    warnOf(error);
    throw error;
  });
}

/** A change from a plain button. The chart shows its effect, and a toast its refusal. */
export function press(name: string, args: Arguments = {}): void {
  change(name, args).catch(warnOf);
}

/** A press that takes away more than can be seen. A toast says what, and offers it back. */
export function pressAndTell(name: string, args: Arguments): void {
  change(name, args).then(tellWithUndo, warnOf);
}
