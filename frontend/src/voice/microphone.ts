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

/** Kept between uses, so that only the first press waits for it. */
let audio: AudioContext | undefined;

/** Listens until `signal` aborts. Rejects with a message that can be shown as it is. */
export async function openMicrophone(
  onBlock: (block: Block) => void,
  onLost: (message: string) => void,
  signal: AbortSignal,
): Promise<void> {
  if (!navigator.mediaDevices)
    throw new Error("Browsers allow the microphone only over HTTPS or on localhost.");
  audio ??= new AudioContext();
  const context = audio;
  void context.resume();
  signal.addEventListener("abort", () => context.suspend());
  try {
    // Loaded first, so that no sound is lost between the microphone opening and our taking it.
    await context.audioWorklet.addModule(tapUrl);
    if (signal.aborted) return;
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: true } });
    const source = context.createMediaStreamSource(stream);
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" } as const;
    const tap = new AudioWorkletNode(context, "tap", mono);
    const release = () => {
      for (const track of stream.getTracks()) track.stop();
      source.disconnect();
      tap.port.onmessage = null;
      tap.port.postMessage("done");
    };
    // The key may have been let go while the browser was asking for permission.
    if (signal.aborted) return release();
    signal.addEventListener("abort", release);
    tap.port.onmessage = ({ data }) => onBlock({ samples: data, rate: context.sampleRate });
    source.connect(tap);
    for (const track of stream.getTracks()) track.onended = () => onLost("The microphone was disconnected.");
  } catch (error) {
    const { name, message } = error as DOMException;
    if (!signal.aborted) throw new Error(PROBLEMS[name] ?? `The microphone could not be started: ${message}`);
  }
}
