import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../api";
import { Icon } from "../Icon";
import { closeDialog } from "../panels";
import { Progress } from "../session/Progress";
import { progress } from "../session/state";
import { warnOf } from "./Toasts";

export type Attempt = ReturnType<typeof useAttempt>;

/** Work started from a dialog. Its refusal is shown in the dialog, which would cover a toast. */
export function useAttempt() {
  const busy = useSignal(false);
  const problem = useSignal<string | null>(null);
  // Long work goes on after its dialog has been closed.
  const open = useRef(true);
  useLayoutEffect(
    () => () => {
      open.current = false;
    },
    [],
  );

  async function run(work: () => Promise<unknown>): Promise<void> {
    busy.value = true;
    problem.value = null;
    try {
      await work();
    } catch (error) {
      if (open.current) problem.value = messageOf(error);
      else warnOf(error);
    } finally {
      busy.value = false;
    }
  }

  /** A form's handler. It runs once at a time, and not while a field already shows what is wrong. */
  function onSubmit(work: () => Promise<unknown>) {
    return (event: Event) => {
      event.preventDefault();
      const faulty = (event.target as Element).querySelector<HTMLElement>('[aria-invalid="true"]');
      if (faulty) faulty.focus();
      else if (!busy.value) void run(work);
    };
  }

  function close(): void {
    if (open.current) closeDialog();
  }

  return { busy, problem, run, onSubmit, close, isOpen: () => open.current };
}

/** The foot of a dialog's form: why it was refused, if it was, then Cancel and the button that submits it. */
export function FormEnd({ attempt, submit }: { attempt: Attempt; submit: string }) {
  const long = attempt.busy.value && progress.value !== null;
  return (
    <>
      <Problem text={attempt.problem.value} />
      {long && <Progress />}
      <div class="actions">
        <button type="button" class="button outlined" onClick={closeDialog}>
          {long ? "Hide" : "Cancel"}
        </button>
        <button type="submit" class="button primary" aria-busy={attempt.busy.value}>
          {submit}
        </button>
      </div>
    </>
  );
}

export function Problem({ text }: { text: string | null }) {
  if (!text) return null;
  return (
    <p class="problem" role="alert">
      <Icon name="warning" size={16} />
      <span>{text}</span>
    </p>
  );
}
