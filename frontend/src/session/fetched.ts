import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { messageOf } from "../api";

interface Fetched<T> {
  /** What `answer` is the answer to. It lags behind while the user types. */
  key: string | null;
  answer: T | null;
  problem: string | null;
}

/** Asks the server whenever `key` has stood still for a moment. A null key asks nothing. */
export function useFetched<T>(key: string | null, ask: (signal: AbortSignal) => Promise<T>, pauseMs = 0) {
  const fetched = useSignal<Fetched<T>>({ key: null, answer: null, problem: null });
  useEffect(() => {
    if (key === null) return;
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      const outcome = await ask(outdated.signal).then(
        (answer) => ({ answer, problem: null }),
        (error) => ({ answer: null, problem: messageOf(error) }),
      );
      if (!outdated.signal.aborted) fetched.value = { key, ...outcome };
    }, pauseMs);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [key]);
  return { ...fetched.value, current: key !== null && fetched.value.key === key };
}
