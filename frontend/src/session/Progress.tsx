import { count } from "../format";
import { stop } from "./connection";
import { progress } from "./state";

/** How far the server has come with a long list, whoever asked for it. */
export function Progress() {
  if (!progress.value) return null;
  const { done, total } = progress.value;
  return (
    <div class="long-work">
      <span class="number">
        Reading prices: {count(done)} of {count(total)}
      </span>
      <progress aria-label="Symbols read" value={done} max={total} />
      <button type="button" class="button outlined" onClick={stop}>
        Stop
      </button>
    </div>
  );
}
