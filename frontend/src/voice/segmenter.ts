/**
 * Finds where an utterance starts and ends, by loudness. The server decides whether it was speech.
 *
 * It also keeps the page from hearing itself, since echo cancellation often misses a synthesised voice. While a
 * reply is read, its first second sets the level of the echo, and only a much louder sound counts. That stops
 * the reading, and is an utterance only if it goes on once the reading has died away.
 */

import { MAX_CLIP_S } from "../wire";
import type { Block } from "./microphone";

const QUIETEST_VOICE = 0.008;
const OVER_NOISE = 3;
const OVER_ECHO = 2;
const NOISE_MS = 3000;
const ONSET_MS = 80;
const LEAD_IN_MS = 400;
const ENDING_MS = 800;
const ECHO_SAMPLE_MS = 1000;
export const ECHO_TAIL_MS = 300;
export const LONGEST_MS = (MAX_CLIP_S - 1) * 1000;

type Boundary = { type: "start" } | { type: "end"; blocks: Block[] };

export const millisecondsOf = (block: Block) => (1000 * block.samples.length) / block.rate;

export function loudness({ samples }: Block): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}

export class Segmenter {
  /** An utterance has started and not yet ended. */
  active = false;
  private blocks: Block[] = [];
  private levels: number[] = [];
  private loudMs = 0;
  private quietMs = 0;
  private readingMs = 0;
  private sinceReadingMs = Number.POSITIVE_INFINITY;
  private echo = 0;
  private ownVoiceMs = 0;

  push(block: Block, reading: boolean): Boundary | undefined {
    const ms = millisecondsOf(block);
    const level = loudness(block);
    this.trackEcho(level, ms, reading);
    this.levels = [...this.levels.slice(-Math.round(NOISE_MS / ms)), level];
    const echoing = this.sinceReadingMs < ECHO_TAIL_MS;
    const floor = Math.max(QUIETEST_VOICE, OVER_NOISE * Math.min(...this.levels));
    const loud = level > floor && !(echoing && level <= OVER_ECHO * this.echo);
    this.loudMs = loud ? this.loudMs + ms : 0;
    this.quietMs = loud ? 0 : this.quietMs + ms;
    this.blocks.push(block);

    if (!this.active) {
      this.blocks = this.blocks.slice(-Math.round((echoing ? 2 * ONSET_MS : LEAD_IN_MS) / ms));
      if (this.loudMs < ONSET_MS) return;
      this.active = true;
      this.ownVoiceMs = echoing ? 0 : ONSET_MS;
      return { type: "start" };
    }
    if (loud && !echoing) this.ownVoiceMs += ms;
    if (this.quietMs < ENDING_MS && this.blocks.length * ms < LONGEST_MS) return;
    this.active = false;
    const blocks = this.blocks.splice(0);
    if (this.ownVoiceMs >= ONSET_MS) return { type: "end", blocks };
  }

  private trackEcho(level: number, ms: number, reading: boolean): void {
    if (reading && this.readingMs === 0) this.echo = 0;
    this.readingMs = reading ? this.readingMs + ms : 0;
    this.sinceReadingMs = reading ? 0 : this.sinceReadingMs + ms;
    if (reading && this.readingMs <= ECHO_SAMPLE_MS) this.echo = Math.max(this.echo, level);
  }
}
