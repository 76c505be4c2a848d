/** Finding and naming the server's indicators. The page knows none of its own. */

import { capitalized } from "../format";
import type { CatalogueEntry, Indicator } from "../wire";
import { settingsOf } from "./settings";

const SETTING_LABELS: Record<string, string> = {
  period: "Length",
  fast: "Fast length",
  slow: "Slow length",
  smooth: "Smoothing",
  signal: "Signal length",
  of: "Period",
};

/** Those called exactly that come first, then those that start so, then those that only mention it. */
export function search(catalogue: readonly CatalogueEntry[], query: string): CatalogueEntry[] {
  const wanted = plain(query);
  const hasEachWord = (text: string) => wanted.split(" ").every((word) => ` ${text}`.includes(` ${word}`));
  const rank = ({ name, title, words, about }: CatalogueEntry) => {
    const names = [name, title, ...words].map(plain);
    return [
      !wanted || names.includes(wanted),
      names.some((each) => each.startsWith(wanted)),
      hasEachWord(names.join(" ")),
      hasEachWord(plain([...names, about].join(" "))),
    ].indexOf(true);
  };
  return catalogue.filter((entry) => rank(entry) >= 0).sort((one, other) => rank(one) - rank(other));
}

/** Its longest name, with the capitals that the catalogue's titles give to abbreviations. */
export function fullName({ words, title }: CatalogueEntry, catalogue: readonly CatalogueEntry[]): string {
  return written(words[0] ?? title, catalogue);
}

export function settingLabel(name: string, catalogue: readonly CatalogueEntry[]): string {
  return SETTING_LABELS[name] ?? written(name.replaceAll("_", " "), catalogue);
}

/** One that is not on the chart yet, and so has no id. */
export function withDefaults({ name, settings }: CatalogueEntry): Indicator {
  const values = Object.fromEntries(settings.map((setting) => [setting.name, setting.default]));
  return { id: "", indicator: name, period: null, settings: values };
}

/** For an indicator whose plot has not come, as when the symbol has no prices. */
export function plainTitle(line: Indicator): string {
  return line.label ?? line.formula ?? [line.indicator, ...Object.values(settingsOf(line))].join(" ");
}

function written(text: string, catalogue: readonly CatalogueEntry[]): string {
  const capitals = catalogue.flatMap(({ title }) => title.match(/\b[A-Z]+\b/g) ?? []);
  return capitalized(
    text.replace(/\w+/g, (word) => (capitals.includes(word.toUpperCase()) ? word.toUpperCase() : word)),
  );
}

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z0-9%]+/g, " ")
    .trim();
}
