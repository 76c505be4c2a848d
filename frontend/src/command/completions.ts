const MOST = 5;
const SHORTEST = 2;

/** Sentences that go on from what was typed, then those with a word that starts with each word typed. */
export function complete(typed: string, sentences: readonly string[]): string[] {
  const start = typed.trimStart().toLowerCase();
  if (start.length < SHORTEST) return [];
  const beginnings = start.trim().split(/\s+/);
  const seen = new Set([start.trim()]);
  const continuing: string[] = [];
  const related: string[] = [];
  for (const sentence of sentences) {
    const lower = sentence.toLowerCase();
    if (seen.has(lower)) continue;
    seen.add(lower);
    if (lower.startsWith(start)) continuing.push(sentence);
    else if (beginnings.every((beginning) => ` ${lower}`.includes(` ${beginning}`))) related.push(sentence);
  }
  return [...continuing, ...related].slice(0, MOST);
}
