/** What is being typed, and what was typed before. Both outlive a reload. */

import { createRef } from "preact";
import { remembered, sharedByTabs } from "../remembered";

const KEPT_SENTENCES = 100;

export const commandInput = createRef<HTMLInputElement>();
export const draft = remembered("draft", "", sessionStorage);
/** Newest first. */
export const history = sharedByTabs<readonly string[]>("history", []);

export function remember(sentence: string): void {
  history.value = [sentence, ...history.value.filter((other) => other !== sentence)].slice(0, KEPT_SENTENCES);
}

/** Puts a sentence on the command line. Whatever was there stays within reach of the up arrow. */
export function edit(sentence: string): void {
  if (draft.value.trim()) remember(draft.value);
  draft.value = sentence;
  commandInput.current?.focus();
}
