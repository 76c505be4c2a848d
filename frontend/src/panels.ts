/** Which parts of the page are on show. This belongs to the tab; the chart itself belongs to the server. */

import { type ReadonlySignal, signal } from "@preact/signals";
import type { AlertStart } from "./alerts/form";
import { remembered } from "./remembered";
import type { ScanRequest } from "./scans/scan";
import type { Indicator, ToolCall } from "./wire";

export type SearchPurpose = "load" | "compare" | "watch";

export type OpenDialog =
  | { name: "search"; purpose: SearchPurpose }
  | { name: "indicators" }
  | { name: "indicator"; subject: Indicator }
  | { name: "formula"; start?: string }
  | { name: "scan"; start?: ScanRequest }
  | { name: "alert"; start?: AlertStart }
  | { name: "list"; into?: string; symbols?: string[]; dropped?: File }
  | { name: "rename"; list: string }
  | { name: "files"; dropped: File[] }
  | { name: "history"; call: ToolCall }
  | { name: "setups" }
  | { name: "notes"; search?: string; symbol?: string; pinned?: string[] }
  | { name: "replay" }
  | { name: "help" };

export const dialog = signal<OpenDialog | null>(null);

export function openDialog(wanted: OpenDialog): void {
  dialog.value = wanted;
}

export function closeDialog(): void {
  dialog.value = null;
}

function matching(media: string): ReadonlySignal<boolean> {
  const query = matchMedia(media);
  const holds = signal(query.matches);
  query.addEventListener("change", () => {
    holds.value = query.matches;
  });
  return holds;
}

/** Upright, or on its side. The style sheets have the same query. */
export const phone = matching("(max-width: 760px), (max-width: 960px) and (max-height: 540px)");
/** Too narrow for a button for each interval and timeframe, which then become menus. */
export const narrowWindow = matching("(max-width: 1080px)");

export type ListName = "watchlist" | "alerts";

/** On a wide screen: whether the side panel is open, and the list at its top. */
export const panelOpen = remembered("panel", true);
export const shownList = remembered<ListName>("list", "watchlist");

/** On a phone: what shares the screen with the chart. */
export const phonePanel = signal<ListName | "conversation" | "scan" | null>(null);

export function reveal(part: ListName | "conversation"): void {
  if (phone.value) {
    phonePanel.value = part;
    return;
  }
  panelOpen.value = true;
  if (part !== "conversation") shownList.value = part;
}
