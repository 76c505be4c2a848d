/** The browser's own speech recognition. */

import { joinResults } from "./browsers";
import { BLOCKED, MISSING } from "./microphone";

interface Recognition {
  lang: string;
  continuous: boolean;
  interimResults: boolean;
  onresult: (event: { results: ArrayLike<ArrayLike<{ transcript: string }>> }) => void;
  onerror: (event: { error: string }) => void;
  onend: () => void;
  start(): void;
  stop(): void;
  abort(): void;
}

function recognitionClass(): (new () => Recognition) | undefined {
  const found = window as unknown as Record<string, (new () => Recognition) | undefined>;
  return found.SpeechRecognition ?? found.webkitSpeechRecognition;
}

export const canRecognise = () => recognitionClass() !== undefined;

export const WHERE_BROWSER_AUDIO_GOES =
  "Your browser may send the audio to its maker: Google, Microsoft or Apple.";
const UNSUPPORTED =
  "Neither this browser nor the server recognises speech. Install chartspeak[voice] on the server, or type.";
const PROBLEMS: Record<string, string> = {
  "not-allowed": BLOCKED,
  "audio-capture": MISSING,
  network: "The browser's speech service cannot be reached.",
  "service-not-allowed": "The browser's speech service is turned off.",
};

export interface Recognising {
  /** The words once the utterance ends; empty if there were none, or it was cancelled. */
  words: Promise<string>;
  finish(): void;
  cancel(): void;
}

/** Recognise one utterance. Unless `held`, a pause ends it. */
export function recognise(held: boolean, onWords: (soFar: string) => void): Recognising {
  const Class = recognitionClass();
  if (!Class) throw new Error(UNSUPPORTED);
  const recognition = Object.assign(new Class(), { lang: "en-US", continuous: held, interimResults: true });
  let text = "";
  let cancelled = false;
  const words = new Promise<string>((resolve, reject) => {
    recognition.onresult = ({ results }) => {
      const parts = Array.from(results, (result) => result[0]?.transcript.trim() ?? "");
      text = joinResults(parts, navigator.userAgent);
      if (!cancelled) onWords(text);
    };
    recognition.onerror = ({ error }) => {
      if (cancelled || error === "no-speech") return;
      reject(new Error(PROBLEMS[error] ?? `The browser's speech recognition stopped: ${error}.`));
    };
    recognition.onend = () => resolve(cancelled ? "" : text.trim());
  });
  recognition.start();
  return {
    words,
    finish: () => recognition.stop(),
    cancel: () => {
      cancelled = true;
      recognition.abort();
    },
  };
}
