/** What could be written at the caret of a formula, and which function the caret is in. */

import type { Word } from "../wire";

const MOST = 40;
const KEYWORDS = ["and", "or", "not"];

export interface Offer extends Pick<Word, "usage" | "about" | "insert"> {
  /** The characters that it takes the place of. */
  start: number;
  end: number;
}

export function offersAt(text: string, caret: number, words: readonly Word[]): Offer[] {
  const before = withoutQuoted(text.slice(0, caret).toLowerCase());
  const typed = /\w*$/.exec(before)?.[0] ?? "";
  if (before.includes('"') || /^\d/.test(typed)) return [];
  const phrase = ownNameBegun(before, words);
  const start = caret - (phrase ?? typed).length;
  const end = caret + (/^\w*/.exec(text.slice(caret))?.[0].length ?? 0);
  const lead = before.slice(0, start);
  const afterDot = lead.endsWith(".") && !/\bta\.$/.test(lead);
  const wanted = phrase?.replaceAll(" ", "_") ?? typed;
  const found = afterDot
    ? linesOf(ownerOf(lead.slice(0, -1), words), typed)
    : named(wanted, words, text[end] === "(");
  // A name that is whole needs nothing, and the list would only hide what the formula says.
  if (found.some(({ insert }) => insert === wanted)) return [];
  return found.slice(0, MOST).map((offer) => ({ ...offer, start, end }));
}

/** The innermost function whose bracket is open at the caret. */
export function callAt(text: string, caret: number, words: readonly Word[]): Word | undefined {
  const open: string[] = [];
  for (const [token, name = ""] of withoutQuoted(text.slice(0, caret).toLowerCase()).matchAll(
    /(\w*)\(|\)/g,
  )) {
    if (token === ")") open.pop();
    else open.push(name);
  }
  return open.flatMap((name) => words.find((word) => word.name === name) ?? []).at(-1);
}

/** The user's own names may be written with spaces. Gives the words at the end that start one, if several do. */
function ownNameBegun(text: string, words: readonly Word[]): string | undefined {
  const own = words.filter(({ kind }) => kind === "own");
  return [...text.matchAll(/\b\w/g)]
    .map(({ index }) => text.slice(index))
    .find((end) => end.includes(" ") && own.some(({ name }) => name.startsWith(end.replaceAll(" ", "_"))));
}

function named(typed: string, words: readonly Word[], hasBracket: boolean) {
  if (!typed || KEYWORDS.includes(typed)) return [];
  const rank = ({ name, kind }: Word) =>
    [
      name === typed,
      name.startsWith(typed) && kind !== "candle",
      name.startsWith(typed),
      typed.length > 1 && name.includes(`_${typed}`),
    ].indexOf(true);
  return words
    .filter((word) => rank(word) >= 0)
    .sort((one, other) => rank(one) - rank(other))
    .map(({ name, usage, about, insert }) => ({ usage, about, insert: hasBracket ? name : insert }));
}

function linesOf(owner: Word | undefined, typed: string) {
  return (owner?.lines ?? [])
    .filter((line) => line.startsWith(typed))
    .map((line) => ({ usage: `.${line}`, about: "", insert: line }));
}

/** The function that the text ends with, as a bare name or as a whole call. */
function ownerOf(text: string, words: readonly Word[]): Word | undefined {
  if (text.endsWith(")")) return callAt(text, text.length - 1, words);
  return words.find(({ name }) => name === /\w*$/.exec(text)?.[0]);
}

/** Of the same length, so that places stay true. A quotation that is still open keeps its mark. */
function withoutQuoted(text: string): string {
  return text.replaceAll("'", '"').replace(/"[^"]*"/g, (quoted) => " ".repeat(quoted.length));
}
