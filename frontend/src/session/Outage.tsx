import { Icon } from "../Icon";
import { retryNow } from "./connection";
import { health, storeAdvice } from "./state";

/** Says so while the server cannot answer. */
export function Outage() {
  if (health.value === "ok" || health.value === "connecting") return null;
  const offline = health.value === "offline";
  return (
    <div class="outage" role="alert">
      <Icon name="warning" size={16} />
      <p>
        <strong>
          {offline ? "Offline, reconnecting." : (storeAdvice.value ?? "The server cannot reach its store.")}
        </strong>{" "}
        {offline ? "Prices are not updating" : "Nothing can be saved"}, and sentences wait until it is back.
      </p>
      {offline && (
        <button type="button" class="button" onClick={retryNow}>
          Try now
        </button>
      )}
    </div>
  );
}
