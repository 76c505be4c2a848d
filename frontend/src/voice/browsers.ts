/** Where browsers' speech differs from the standard. */

/** Android's Chrome repeats all that came before in each result. */
export function joinResults(results: readonly string[], userAgent: string): string {
  const cumulative = /Android/.test(userAgent);
  const repeated = (text: string, next = "") =>
    cumulative && next.toLowerCase().startsWith(text.toLowerCase());
  return results.filter((text, index) => text && !repeated(text, results[index + 1])).join(" ");
}

type SynthesisVoice = Pick<SpeechSynthesisVoice, "default" | "lang" | "localService">;

/**
 * A remote voice sends the reply to its maker, so one on this machine comes first. Safari marks every voice as
 * the default, and uses the user's own only when it is given none.
 */
export function voiceFor<V extends SynthesisVoice>(
  voices: readonly V[],
  language: string,
): { voice: V | null; lang: string } {
  const english = (lang: string) => /^en\b/.test(lang);
  const local = voices.filter((voice) => voice.localService && english(voice.lang));
  const unmarked = voices.length > 1 && voices.every((voice) => voice.default && voice.localService);
  const voice = unmarked ? null : (local.find((each) => each.default) ?? local[0] ?? null);
  return { voice, lang: voice?.lang ?? (english(language) ? language : "en-US") };
}
