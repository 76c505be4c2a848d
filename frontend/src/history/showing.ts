/** Taking the chart to a card's row. It is no undo step: go_back returns. */

import { computed } from "@preact/signals";
import { closeDialog } from "../panels";
import { chart } from "../session/state";
import { press } from "../session/tools";
import type { EvidenceRequest } from "./evidence";

const shownTitle = computed(() => chart.value?.highlight?.title);

export function showEvidence(evidence: EvidenceRequest): void {
  closeDialog(); // An enlarged card covers the chart.
  press("show_evidence", { ...evidence });
}

export function isShown(evidence: EvidenceRequest): boolean {
  return evidence.title === shownTitle.value;
}
