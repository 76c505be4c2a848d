import { useSignal } from "@preact/signals";
import { messageOf } from "../api";
import { Icon } from "../Icon";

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

export function Problem({ text }: { text: string | null }) {
  if (!text) return null;
  return (
    <p class="problem" role="alert">
      <Icon name="warning" size={16} />
      <span>{text}</span>
    </p>
  );
}
