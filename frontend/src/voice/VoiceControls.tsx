import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../Icon";
import { Bubble } from "./Bubble";
import { listenToKeys, TAP_MS } from "./keys";
import { Voice } from "./voice";
import "./voice.css";

/** Tap to say one thing, or hold and let go. */
function MicrophoneButton({ voice }: { voice: Voice }) {
  const downAt = useRef(0);
  const listening = voice.mode.value === "held" || voice.mode.value === "tapped";
  return (
    <button
      type="button"
      class="icon-button voice-microphone"
      aria-label="Talk"
      aria-pressed={listening}
      title="Talk (or hold Space)"
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        downAt.current = event.timeStamp;
        if (listening) voice.finish();
        else void voice.start("held");
      }}
      onPointerUp={(event) => {
        if (event.pointerType === "touch") voice.reader.unlock();
        if (voice.mode.value !== "held") return;
        if (event.timeStamp - downAt.current < TAP_MS) voice.endOnPause();
        else voice.finish();
      }}
      onPointerCancel={() => voice.endOnPause()}
      onContextMenu={(event) => event.preventDefault()}
      onClick={(event) => {
        // A keyboard or a screen reader clicks with no pointer.
        if (event.detail > 0) return;
        if (listening) voice.finish();
        else void voice.start("tapped");
      }}
    >
      <Icon name="mic" />
    </button>
  );
}

export function VoiceControls() {
  const [voice] = useState(() => new Voice());
  useEffect(() => listenToKeys(voice), [voice]);

  const { reader } = voice;
  const handsFree = voice.mode.value === "hands-free";
  const muteLabel = reader.muted.value ? "Unmute spoken replies" : "Mute spoken replies";
  return (
    <div class="voice">
      <Bubble voice={voice} />
      {reader.available && (
        <button
          type="button"
          class={reader.reading.value ? "icon-button voice-reading" : "icon-button"}
          aria-label={muteLabel}
          title={muteLabel}
          onClick={() => reader.toggleMute()}
        >
          <Icon name={reader.muted.value ? "muted" : "speaker"} />
        </button>
      )}
      <button
        type="button"
        class="icon-button"
        aria-label="Hands-free"
        aria-pressed={handsFree}
        title="Hands-free: keep listening"
        onClick={() => (handsFree ? voice.cancel() : voice.start("hands-free"))}
      >
        <Icon name="handsfree" />
      </button>
      <MicrophoneButton voice={voice} />
    </div>
  );
}
