import "./command.css";
import { useSignal } from "@preact/signals";
import { IconButton } from "../controls/IconButton";
import { arrowStep, Option } from "../controls/Option";
import { warn } from "../controls/Toasts";
import { count } from "../format";
import { Icon } from "../Icon";
import { say, stop, transcript } from "../session/connection";
import { about } from "../session/state";
import { VoiceControls } from "../voice/VoiceControls";
import { MAX_SENTENCE } from "../wire";
import { complete } from "./completions";
import { commandInput, draft, history, remember } from "./draft";

export function CommandLine() {
  const recall = useRecall();

  function submit(event: Event) {
    event.preventDefault();
    const sentence = draft.value.trim();
    if (sentence.length > MAX_SENTENCE) {
      warn(`A sentence can be ${count(MAX_SENTENCE)} characters at most. Shorten it and send it again.`);
    } else if (sentence) {
      say(sentence);
      remember(sentence);
      draft.value = "";
      recall.reset(false);
    }
  }

  return (
    <form class="command-line" onSubmit={submit}>
      <Completions recall={recall} />
      <input
        ref={commandInput}
        id="command-line"
        role="combobox"
        aria-label="Tell the chart"
        aria-autocomplete="list"
        aria-expanded={recall.completions.length > 0}
        aria-controls="completions"
        aria-activedescendant={recall.active < 0 ? undefined : `completion-${recall.active}`}
        placeholder="Tell the chart…"
        autocomplete="off"
        autocorrect="off"
        spellcheck={false}
        enterkeyhint="send"
        value={draft.value}
        onKeyDown={recall.onKeyDown}
        onBlur={() => recall.reset(false)}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
          recall.reset(true);
        }}
      />
      <VoiceControls />
      {transcript.running && <IconButton icon="stop" label="Stop" shortcut="Esc" onClick={stop} />}
      <button type="submit" class="icon-button send" aria-label="Send" disabled={!draft.value.trim()}>
        <Icon name="send" size={16} />
      </button>
    </form>
  );
}

function Completions({ recall }: { recall: ReturnType<typeof useRecall> }) {
  if (recall.completions.length === 0) return null;
  return (
    <div id="completions" class="menu completions" role="listbox" aria-label="Completions">
      {recall.completions.map((sentence, index) => (
        <Option
          key={sentence}
          id={`completion-${index}`}
          active={index === recall.active}
          choose={() => {
            draft.value = sentence;
            recall.reset(false);
          }}
        >
          <span class="clipped">{sentence}</span>
          {index === 0 && recall.active < 0 && <kbd>Tab</kbd>}
        </Option>
      ))}
    </div>
  );
}

/**
 * The arrow keys walk the completions while there are some, and otherwise the history. Each step writes
 * its sentence on the line, so Enter only ever sends what the line shows.
 */
function useRecall() {
  const state = useSignal({ typed: draft.value, completing: false, place: -1 });
  const { typed, completing, place } = state.value;
  const known = [...history.value, ...(about.value?.examples ?? [])];
  const completions = completing ? complete(typed, known) : [];
  const listed = completions.length > 0;

  function reset(completing: boolean) {
    state.value = { typed: draft.value, completing, place: -1 };
  }

  function go(sentences: readonly string[], to: number) {
    const from = place < 0 ? draft.value : typed;
    state.value = { typed: from, completing: listed, place: to };
    draft.value = sentences[to] ?? from;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing || event.altKey || event.shiftKey) return;
    const step = arrowStep(event);
    const places = completions.length + 1;
    if (step && listed) go(completions, ((place + 1 + step + places) % places) - 1);
    else if (step) go(history.value, Math.max(-1, Math.min(place - step, history.value.length - 1)));
    else if (listed && event.key === "Escape") reset(false);
    else if (listed && event.key === "Tab") {
      go(completions, Math.max(place, 0));
      reset(false);
    } else return;
    event.preventDefault();
  }

  return { completions, active: listed ? place : -1, reset, onKeyDown };
}
