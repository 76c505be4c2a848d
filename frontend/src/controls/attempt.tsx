import { useSignal } from "@preact/signals";
import { messageOf } from "../api";
import { Icon } from "../Icon";
import { closeDialog } from "../layout";

/** Work started from a dialog. Its refusal is shown in the dialog, which would cover a toast. */
export function useAttempt() {
  const busy = useSignal(false);
  const problem = useSignal<string | null>(null);

  async function run(work: () => Promise<unknown>): Promise<void> {
    busy.value = true;
    problem.value = null;
    try {
      await work();
    } catch (error) {
      problem.value = messageOf(error);
    } finally {
      busy.value = false;
    }
  }

  return { busy, problem, run };
}

/** The foot of a dialog's form: why it was refused, if it was, then Cancel and the button that submits it. */
export function FormEnd({ attempt, submit }: { attempt: ReturnType<typeof useAttempt>; submit: string }) {
  return (
    <>
      <Problem text={attempt.problem.value} />
      <div class="actions">
        <button type="button" class="button outlined" onClick={closeDialog}>
          Cancel
        </button>
        <button type="submit" class="button primary" disabled={attempt.busy.value}>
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
