/** The microphone as a stream of blocks. Samples, unlike a MediaRecorder, can be cut where speech began. */

import tapUrl from "./tap.worklet.js?url";

export interface Block {
  samples: Float32Array;
  rate: number;
}

export const BLOCKED =
  "The microphone is blocked. Allow it for this site in the address bar, then try again.";
export const MISSING = "No microphone was found. Connect one, or type instead.";
const PROBLEMS: Record<string, string> = {
  NotAllowedError: BLOCKED,
  NotFoundError: MISSING,
  NotReadableError: "The microphone could not be started. Another program may be using it.",
};

/** Listens until `signal` aborts. Rejects with a message that can be shown as it is. */
export async function openMicrophone(
  onBlock: (block: Block) => void,
  onLost: (message: string) => void,
  signal: AbortSignal,
): Promise<void> {
  if (!navigator.mediaDevices)
    throw new Error("Browsers allow the microphone only over HTTPS or on localhost.");
  const context = new AudioContext();
  let stream: MediaStream | undefined;
  const release = () => {
    for (const track of stream?.getTracks() ?? []) track.stop();
  };
  signal.addEventListener("abort", () => {
    release();
    void context.close();
  });
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
    // The key may have been let go while the browser was asking for permission.
    if (signal.aborted) return release();
    await context.audioWorklet.addModule(tapUrl);
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" } as const;
    const tap = new AudioWorkletNode(context, "tap", mono);
    tap.port.onmessage = ({ data }) => signal.aborted || onBlock({ samples: data, rate: context.sampleRate });
    context.createMediaStreamSource(stream).connect(tap);
    for (const track of stream.getTracks()) track.onended = () => onLost("The microphone was disconnected.");
  } catch (error) {
    const { name, message } = error as DOMException;
    if (!signal.aborted) throw new Error(PROBLEMS[name] ?? `The microphone could not be started: ${message}`);
  }
}
