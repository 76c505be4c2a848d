/** A websocket that reconnects by itself, and notices when the far end has gone without a word. */

import { HEARTBEAT_S, type ServerFrame, type TabFrame } from "../wire";

/** Two missed health frames, and a little more. */
export const SILENCE_MS = (2 * HEARTBEAT_S + 5) * 1000;
const CONNECT_MS = 10_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4_000;

interface Listener {
  /** The server has sent a new socket's first frame, which `frame` has just been given. */
  connected(): void;
  frame(frame: ServerFrame): void;
  /** A socket has closed, fallen silent or failed to open. */
  lost(): void;
}

export class Link {
  private socket: WebSocket | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(
    private readonly url: string,
    private readonly listener: Listener,
  ) {}

  /** Connects now, rather than at the next retry. Does nothing while there is a socket. */
  connect(): void {
    if (this.socket) return;
    const socket = new WebSocket(this.url);
    let heard = false;
    socket.onmessage = (event) => {
      this.after(SILENCE_MS, () => this.drop());
      this.listener.frame(JSON.parse(event.data));
      if (heard) return;
      heard = true;
      this.retryMs = FIRST_RETRY_MS;
      this.listener.connected();
    };
    socket.onclose = () => this.drop();
    this.socket = socket;
    this.after(CONNECT_MS, () => this.drop());
  }

  /** A frame sent while offline is dropped. Senders repeat what matters once `connected`. */
  send(frame: TabFrame): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(frame));
  }

  /** Gives the socket up at once: over a dead link, its close event can take minutes to come. */
  drop(): void {
    if (!this.socket) return;
    this.socket.onmessage = null;
    this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
    // The random part keeps every tab from returning in the same instant after a restart.
    this.after(this.retryMs * (0.5 + Math.random() / 2), () => this.connect());
    this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
    this.listener.lost();
  }

  private after(delayMs: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, delayMs);
  }
}
