import { useSignal } from "@preact/signals";
import { get, post } from "../api";
import { warnOf } from "../controls/Toasts";
import { about, revision } from "../session/state";
import type { About } from "../wire";

/** The way out of the demo, on a server that fell back to it because Yahoo did not answer. */
export function RealPrices() {
  const busy = useSignal(false);

  async function choose(): Promise<void> {
    busy.value = true;
    try {
      await post("/api/real-prices", {});
      about.value = await get<About>("/api/about");
      revision.value++;
    } catch (error) {
      warnOf(error);
    } finally {
      busy.value = false;
    }
  }

  return (
    <button
      type="button"
      class="link feed-detail"
      aria-busy={busy.value}
      disabled={busy.value}
      onClick={choose}
    >
      Use real prices
    </button>
  );
}
