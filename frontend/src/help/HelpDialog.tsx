import "./help.css";
import { KINDS, LIBRARY_NOTICE, PENS } from "../chart";
import { edit } from "../command/draft";
import { Dialog } from "../controls/Dialog";
import { WebLink } from "../conversation/ModelText";
import { ALT, SHORTCUTS } from "../keys";
import { closeDialog } from "../panels";
import { about } from "../session/state";

/** Keys that the command line, the voice controls and the chart handle themselves. */
const OTHER_KEYS = [
  { keys: "A–Z", does: "Type anywhere to start a sentence" },
  { keys: "↑ ↓", does: "Earlier sentences" },
  { keys: "Tab", does: "Take the completion" },
  { keys: "← → ↑ ↓", does: "Aim a drawing tool (Enter places), or move a drawing" },
  { keys: "Hold Space", does: "Talk, while nothing is typed" },
];
const PEN_KEYS = PENS.map((pen) => ({ keys: `${ALT}+${KINDS[pen].key}`, does: KINDS[pen].name }));

export function HelpDialog() {
  function pick(sentence: string) {
    closeDialog();
    // The page cannot take the focus until the dialog has gone.
    setTimeout(() => edit(sentence));
  }

  return (
    <Dialog title="Help" size="wide">
      <div class="dialog-body help">
        <section>
          <h3 class="caption">Things to say</h3>
          <div class="chips">
            {about.value?.examples.map((sentence) => (
              <button key={sentence} type="button" class="chip" onClick={() => pick(sentence)}>
                {sentence}
              </button>
            ))}
          </div>
          <p class="muted">
            {about.value?.model
              ? `Anything else goes to ${about.value.model}.`
              : "For open questions, start the server with OPENAI_API_KEY or ANTHROPIC_API_KEY set."}{" "}
            Undo takes back a whole sentence. No order is ever placed.
          </p>
        </section>
        <section class="keys">
          <h3 class="caption">Keys</h3>
          <dl>
            {[...OTHER_KEYS, ...Object.values(SHORTCUTS), ...PEN_KEYS].map(({ keys, does }) => (
              <div key={keys}>
                <dt>{does}</dt>
                <dd>
                  <kbd>{keys}</kbd>
                </dd>
              </div>
            ))}
          </dl>
        </section>
      </div>
      {/* The chart library's licence asks for its notice, and this link, where users can see them. */}
      <p class="credits muted">
        {LIBRARY_NOTICE} <WebLink href="https://www.tradingview.com/">https://www.tradingview.com/</WebLink>
      </p>
    </Dialog>
  );
}
