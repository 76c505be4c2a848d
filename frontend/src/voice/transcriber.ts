/** The server's recogniser: its state, and turns made from a recording. */

import { signal } from "@preact/signals";
import { get, post, request } from "../api";
import { sessionId } from "../session/id";
import type { Reply, SpeechStatus, TabView } from "../wire";

const POLL_MS = 500;

export class Transcriber {
  /** Unknown until the microphone is first used. */
  readonly status = signal<SpeechStatus | undefined>(undefined);
  /** The user has put the download out of sight, until the next use of the microphone. */
  readonly dismissed = signal(false);
  private preparing?: Promise<void>;
  private newest = 0;

  /** Ask the server to get ready, which the first time means a download, and follow its progress. */
  async prepare(): Promise<void> {
    this.dismissed.value = false;
    this.status.value = await post<SpeechStatus>("/api/speech/prepare", {});
    this.preparing ??= this.follow().finally(() => {
      this.preparing = undefined;
    });
  }

  /** Nothing is returned for a clip that was dropped while it waited for the model. */
  async send(audio: Blob, view: TabView): Promise<Reply | undefined> {
    const mine = ++this.newest;
    // Held here, not on the server, so that a long download does not end in a burst of stale commands.
    await this.preparing;
    if (mine !== this.newest || this.status.value?.state === "failed") return;
    const body = new FormData();
    body.set("audio", audio, "speech.wav");
    body.set("session_id", sessionId);
    body.set("view", JSON.stringify(view));
    return request("/api/agent/voice-audio", { method: "POST", body });
  }

  dropWaiting(): void {
    this.newest++;
  }

  private async follow(): Promise<void> {
    for (let status = this.status.value; status?.state === "preparing"; this.status.value = status) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const lost = { ...status, state: "failed", problem: "The server cannot be reached." } as const;
      status = await get<SpeechStatus>("/api/speech").catch(() => lost);
    }
  }
}
