import { get } from "../api";
import { useFetched } from "../session/fetched";
import { revision } from "../session/state";
import type { CatalogueEntry } from "../wire";

let held: CatalogueEntry[] | null = null;

/** Null until it has come. It is fetched when a dialog needs it, so that the first chart does not wait. */
export function useCatalogue() {
  const { answer, problem } = useFetched(String(revision.value), (signal) =>
    get<CatalogueEntry[]>("/api/indicators", signal),
  );
  held = answer ?? held;
  return { catalogue: held, problem: held ? null : problem };
}
