import { computed, effect, signal } from "@preact/signals";
import { messageOf } from "../api";
import { health, revision } from "./state";

/**
 * A list that the server works out. It is fetched when the `subject` text changes, after an outage, and
 * every `everyMs` while the page is in view. A fetch that falls due out of view is made on the return.
 * An empty subject means an empty list, and costs no request.
 */
export function refreshed<Row>(
  subject: () => string,
  fetchRows: () => Promise<Row[]>,
  everyMs: () => number,
) {
  const rows = signal<readonly Row[]>([]);
  const problem = signal<string | null>(null);
  const wanted = computed(() => {
    const text = subject();
    return text && `${revision.value} ${text}`;
  });

  function start(): void {
    effect(() => {
      if (!wanted.value) {
        rows.value = [];
        problem.value = null;
      }
      if (!wanted.value || health.value !== "ok") return;
      let outdated = false;
      let timer: ReturnType<typeof setTimeout>;
      const tick = () =>
        document.hidden ? document.addEventListener("visibilitychange", refresh, { once: true }) : refresh();
      async function refresh() {
        const answer = await fetchRows().catch(messageOf);
        if (outdated) return;
        problem.value = typeof answer === "string" ? answer : null;
        if (typeof answer !== "string") rows.value = answer;
        timer = setTimeout(tick, everyMs());
      }
      refresh();
      return () => {
        outdated = true;
        clearTimeout(timer);
        document.removeEventListener("visibilitychange", refresh);
      };
    });
  }

  return { rows, problem, start };
}
