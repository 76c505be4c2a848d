/** Listening and answering: what the buttons and the talk key drive. */

import { signal } from "@preact/signals";
import { messageOf } from "../api";
import { warn, warnOf } from "../controls/Toasts";
import { ask } from "../session/connection";
import { tabView } from "../session/state";
import type { Reply } from "../wire";
import { type Block, openMicrophone } from "./microphone";
import { Reader } from "./reader";
import { type Recognising, recognise } from "./recognition";
import { ECHO_TAIL_MS, LONGEST_MS, loudness, millisecondsOf, Segmenter } from "./segmenter";
import { Transcriber } from "./transcriber";
import { toWav } from "./wav";

/** `held` ends on release, `tapped` on a pause, and `hands-free` takes one utterance after another. */
type Mode = "held" | "tapped" | "hands-free";

const PATIENCE_MS = 8000;
const CAPTION_MS = 3500;

export class Voice {
  readonly mode = signal<Mode | undefined>(undefined);
  /** The microphone has opened, which takes a moment after the press. */
  readonly live = signal(false);
  readonly level = signal(0);
  /** How many utterances await their reply. */
  readonly waiting = signal(0);
  readonly caption = signal("");
  /** The user took the offer of the browser's recognition while the server's model is not ready. */
  readonly browserMeanwhile = signal(false);
  readonly reader = new Reader();
  readonly transcriber = new Transcriber();

  private listening = new AbortController();
  private segmenter = new Segmenter();
  private recorded: Block[] = [];
  private recognising?: Recognising;
  private captionTimer?: number;
  /** Two tabs that both listened would take each other's replies for commands. */
  private readonly tabs = new BroadcastChannel("chartspeak.voice");

  constructor() {
    this.tabs.onmessage = () => this.cancel();
  }

  get byBrowser(): boolean {
    const status = this.transcriber.status.value;
    return status?.engine === "browser" || (this.browserMeanwhile.value && status?.state !== "ready");
  }

  async start(mode: Mode): Promise<void> {
    this.cancel();
    this.tabs.postMessage("listening");
    this.mode.value = mode;
    this.segmenter = new Segmenter();
    this.listening = new AbortController();
    const { signal } = this.listening;
    const microphone = new AbortController();
    signal.onabort = () => microphone.abort();
    try {
      const onBlock = (block: Block) => this.hear(block);
      await Promise.all([
        openMicrophone(onBlock, (message) => this.fail(message), microphone.signal),
        this.transcriber.prepare(),
      ]);
      if (!this.byBrowser || signal.aborted) return;
      // Android gives the microphone to one listener at a time, so there the level meter gives way.
      if (navigator.userAgent.includes("Android")) microphone.abort();
      this.live.value = true;
      await this.recogniseInBrowser(signal);
    } catch (error) {
      if (!signal.aborted) this.fail(messageOf(error));
    }
  }

  /** The press turned out to be a tap, so a pause will end the utterance. */
  endOnPause(): void {
    if (this.mode.value === "held") this.mode.value = "tapped";
  }

  /** Stop listening, and act on what was said. */
  finish(): void {
    const blocks = this.recorded;
    this.close();
    if (this.recognising) this.recognising.finish();
    else if (blocks.length && !this.byBrowser) this.upload(blocks);
  }

  /** Stop listening and reading, and act on nothing. */
  cancel(): void {
    this.close();
    this.recognising?.cancel();
    this.reader.stop();
    this.show("");
  }

  useBrowserMeanwhile(): void {
    this.browserMeanwhile.value = true;
    this.transcriber.dropWaiting();
    void this.start(this.mode.value === "hands-free" ? "hands-free" : "tapped");
  }

  show(caption: string): void {
    clearTimeout(this.captionTimer);
    this.caption.value = caption;
    if (caption) this.captionTimer = setTimeout(() => this.show(""), CAPTION_MS);
  }

  private close(): void {
    this.listening.abort();
    this.recorded = [];
    this.mode.value = undefined;
    this.live.value = false;
    this.level.value = 0;
  }

  private fail(message: string): void {
    this.cancel();
    warn(message);
  }

  private hear(block: Block): void {
    this.live.value = true;
    this.level.value = loudness(block);
    const boundary = this.segmenter.push(block, this.reader.reading.value);
    if (boundary?.type === "start") this.reader.stop();
    if (this.mode.value === "hands-free") {
      if (boundary?.type === "end" && !this.byBrowser && !this.recognising) this.upload(boundary.blocks);
      return;
    }
    const recordedMs = this.recorded.push(block) * millisecondsOf(block);
    const paused = boundary?.type === "end" || (!this.segmenter.active && recordedMs > PATIENCE_MS);
    if (recordedMs > LONGEST_MS || (this.mode.value === "tapped" && paused)) this.finish();
  }

  private upload(blocks: Block[]): void {
    const view = tabView();
    void this.answer(toWav(blocks).then((audio) => this.transcriber.send(audio, view)));
  }

  private async recogniseInBrowser(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && this.byBrowser) {
      const handsFree = this.mode.value === "hands-free";
      const recognising = recognise(!handsFree, (words) => this.show(`“${words}”`));
      this.recognising = recognising;
      const words = await recognising.words.finally(() => {
        if (this.recognising === recognising) this.recognising = undefined;
      });
      if (!handsFree && !signal.aborted) this.close();
      if (words) await this.answer(ask(words, true));
      // The browser's recogniser cannot tell our voice from the user's, so it rests until ours has died away.
      do await new Promise((resolve) => setTimeout(resolve, ECHO_TAIL_MS));
      while (this.reader.reading.value);
    }
  }

  private async answer(turn: Promise<Reply | undefined>): Promise<void> {
    this.waiting.value++;
    try {
      const reply = await turn;
      if (!reply || reply.error?.code === "cancelled") return;
      if (reply.error?.code === "not_heard") {
        // Hands-free sends every door and cough, and those need no answer.
        if (this.mode.value !== "hands-free") this.show(reply.text);
        return;
      }
      this.show(`“${reply.query}”`);
      const talking = this.mode.value === "hands-free" ? this.segmenter.active : this.mode.value;
      if (!(talking && !this.byBrowser) && !this.recognising) this.reader.read(reply.text);
    } catch (error) {
      warnOf(error);
    } finally {
      this.waiting.value--;
    }
  }
}
