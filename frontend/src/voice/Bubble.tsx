/** What floats over the command line: the level, the words heard, and the model's download. */

import type { SpeechStatus } from "../wire";
import { canRecognise, WHERE_BROWSER_AUDIO_GOES } from "./recognition";
import type { Voice } from "./voice";

const HINTS = {
  held: "Listening. Let go to send.",
  tapped: "Listening. Pause to send.",
  "hands-free": "Listening",
};
const BAR_SHAPE = [0.5, 0.8, 1, 0.8, 0.5];

function Meter({ voice }: { voice: Voice }) {
  const decibels = 20 * Math.log10(voice.level.value);
  const height = Math.max(0, Math.min(1, (decibels + 54) / 40));
  return (
    <span class="voice-meter" aria-hidden="true">
      {BAR_SHAPE.map((share, bar) => (
        <i key={bar} style={{ scale: `1 ${0.16 + 0.84 * share * height}` }} />
      ))}
    </span>
  );
}

function Download({ voice, status }: { voice: Voice; status: SpeechStatus }) {
  const { stage, done_bytes: done = 0, total_bytes: total = 0 } = status.progress ?? {};
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  return (
    <div class="voice-download">
      {status.state === "failed" ? (
        <p role="alert">{status.problem}</p>
      ) : (
        <label for="voice-progress">
          <span>{stage === "converting" ? "Preparing" : "Downloading"} the speech model, once</span>
          {total > 0 && <span class="muted number">{`${megabytes(done)} of ${megabytes(total)} MB`}</span>}
          <progress id="voice-progress" value={total ? done / total : undefined} />
        </label>
      )}
      <div class="voice-offers">
        {status.state === "failed" && (
          <button type="button" class="button outlined" onClick={() => voice.start("tapped")}>
            Try again
          </button>
        )}
        {canRecognise() && !voice.byBrowser && (
          <button type="button" class="button outlined" onClick={() => voice.useBrowserMeanwhile()}>
            Use the browser's recognition meanwhile
          </button>
        )}
        <button type="button" class="button" onClick={() => (voice.transcriber.dismissed.value = true)}>
          Hide
        </button>
      </div>
    </div>
  );
}

function lineFor(voice: Voice, delayed: boolean): string {
  const mode = voice.mode.value;
  if (voice.caption.value) return voice.caption.value;
  if (voice.waiting.value && !delayed) return "Working on it…";
  if (mode) return voice.live.value ? HINTS[mode] : "Opening the microphone…";
  return voice.waiting.value && !voice.byBrowser ? "I'll act on that when the model is ready." : "";
}

export function Bubble({ voice }: { voice: Voice }) {
  const status = voice.transcriber.status.value;
  const delayed =
    status?.state === "failed" || (status?.state === "preparing" && status.progress?.stage !== "loading");
  const line = lineFor(voice, delayed);
  const listening = voice.mode.value !== undefined;
  const shown = delayed && !voice.transcriber.dismissed.value;
  const offered = shown && canRecognise() && !voice.byBrowser;
  return (
    <div class="voice-bubble" hidden={!line && !shown}>
      <div class="voice-line" role="status" hidden={!line}>
        {listening ? (
          <Meter voice={voice} />
        ) : (
          voice.waiting.value > 0 && !delayed && <span class="spinner" />
        )}
        <span>{line}</span>
      </div>
      {shown && <Download voice={voice} status={status} />}
      {(offered || (listening && voice.byBrowser)) && <small>{WHERE_BROWSER_AUDIO_GOES}</small>}
      {listening && !voice.byBrowser && status?.engine === "openai" && (
        <small>The audio goes to OpenAI.</small>
      )}
    </div>
  );
}
