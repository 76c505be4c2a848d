/** Reads replies aloud. */

import { signal } from "@preact/signals";
import { remembered } from "../remembered";
import { about } from "../session/state";
import { voiceFor } from "./browsers";
import { pronounce } from "./pronounce";

export class Reader {
  readonly available = "speechSynthesis" in window;
  readonly muted = remembered("muted", false);
  readonly reading = signal(false);
  private last?: SpeechSynthesisUtterance;

  read(text: string): void {
    this.stop();
    if (!this.available || this.muted.value || !text.trim()) return;
    const voice = voiceFor(speechSynthesis.getVoices(), navigator.language);
    // Chrome cuts a long utterance off after about fifteen seconds.
    for (const sentence of text.trim().split(/(?<=[.?!])\s+|\n+/)) {
      const utterance = new SpeechSynthesisUtterance(pronounce(sentence, about.value?.spoken));
      Object.assign(utterance, { ...voice, rate: 1.1 });
      utterance.onend = utterance.onerror = () => {
        if (utterance === this.last) this.reading.value = false;
      };
      this.last = utterance;
      this.reading.value = true;
      speechSynthesis.speak(utterance);
    }
  }

  stop(): void {
    if (this.reading.value) speechSynthesis.cancel();
    this.reading.value = false;
  }

  /** iOS lets a page speak only after it has once done so during a touch. */
  unlock(): void {
    if (this.available && !this.last) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  }

  toggleMute(): void {
    this.stop();
    this.muted.value = !this.muted.value;
  }
}
