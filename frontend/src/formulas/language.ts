/** What the server knows of the language: its names, and what a formula says. */

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get, post } from "../api";
import { linesOf, summaryOf } from "../chart/drawing/kinds";
import { sessionPath } from "../session/id";
import { chart } from "../session/state";
import type { Checked, Word } from "../wire";

const vocabulary = signal<readonly Word[]>([]);
let fetching: Promise<void> | null = null;

/** Without it a formula can still be typed, so a failure is left for the next field to try again. */
export function refreshVocabulary(): Promise<void> {
  fetching ??= get<Word[]>(`${sessionPath}/vocabulary`)
    .then((words) => {
      vocabulary.value = words;
    })
    .catch(() => {})
    .finally(() => {
      fetching = null;
    });
  return fetching;
}

/** Fetched afresh for each form, since a sentence or another tab may have named a formula. */
export function useVocabulary(): readonly Word[] {
  useEffect(() => void refreshVocabulary(), []);
  return vocabulary.value;
}

/** The lines on the chart, whose ids a user has no other way to learn. */
export function drawnLines(): Word[] {
  return (chart.value?.drawings ?? []).flatMap((drawing): Word[] => {
    const about = summaryOf(drawing);
    return linesOf(drawing).map(({ line }) => {
      const call = `line("${line}")`;
      return { name: call, kind: "function", insert: call, usage: call, about, lines: [] };
    });
  });
}

export interface Draft {
  formula: string;
  /** Whether it must be one. */
  condition?: boolean;
  /** The bars that it is for, if not the chart's. */
  interval?: string;
}

export function check(draft: Draft, abort?: AbortSignal): Promise<Checked> {
  return post(`${sessionPath}/formula`, draft, abort);
}
