import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { FormEnd, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { TextField } from "../controls/fields";
import { inform, warn } from "../controls/Toasts";
import { count, counted } from "../format";
import { Icon } from "../Icon";
import { type OpenDialog, phone, reveal } from "../panels";
import { sendTableOrder } from "../scans/scan";
import { chart } from "../session/state";
import { change } from "../session/tools";
import { MAX_LIST_NAME, MAX_LIST_SYMBOLS, type Watched } from "../wire";
import { addSymbols, UnknownSymbols, unknownText } from "./adding";
import { listTitle } from "./names";
import { symbolsIn, textOf } from "./symbols";

const MOST_BYTES = 2_000_000;

/** Adds pasted or imported symbols to the list `into`, or else makes a list of them and puts it in use. */
export function ListDialog({ into, symbols: given, dropped }: Extract<OpenDialog, { name: "list" }>) {
  const name = useSignal(into ?? "");
  const text = useSignal(given?.slice(0, MAX_LIST_SYMBOLS).join(", ") ?? "");
  const added = useSignal<Watched | null>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const attempt = useAttempt();
  const symbols = symbolsIn(text.value);
  const exists = chart.value?.lists.some((list) => list.toLowerCase() === name.value.trim().toLowerCase());

  function read(file: File | undefined) {
    if (!file) return;
    attempt.run(async () => {
      if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large to be a list of symbols.`);
      const content = await textOf(file);
      const found = content.includes("\0") ? [] : symbolsIn(content);
      if (found.length === 0) throw new Error(`${file.name} has no symbols. Choose a text or CSV file.`);
      text.value = [...new Set([...symbolsIn(text.value), ...found])].join(", ");
      name.value ||= file.name.replace(/\.\w+$/, "").slice(0, MAX_LIST_NAME);
    });
  }
  useEffect(() => read(dropped), [dropped]);

  async function save() {
    added.value = null;
    const result = await addSymbols(name.value.trim(), symbols);
    if (!into) await change("change_list", { list: result.list, action: "use" });
    if (given) sendTableOrder();
    if (!(given && phone.value)) reveal("watchlist");
    if (result.unknown.length === 0) {
      inform(result.text);
      attempt.close();
    } else if (attempt.isOpen()) {
      added.value = result;
      text.value = result.unknown.join(", ");
    } else warn(unknownText(result));
  }

  return (
    <Dialog title={into ? `Add to ${listTitle(into)}` : given ? "Save as a list" : "New list"}>
      <form class="dialog-body" onSubmit={attempt.onSubmit(save)}>
        {!into && (
          <TextField
            label="Name"
            value={name}
            maxLength={MAX_LIST_NAME}
            hint={
              exists && !attempt.busy.value
                ? "You have this list. The symbols will be added to it."
                : undefined
            }
            autofocus
          />
        )}
        <textarea
          class="input symbols-box"
          aria-label="Symbols"
          placeholder="Paste symbols, with commas, spaces or new lines between them"
          required={!!into}
          autofocus={!!into}
          autocapitalize="characters"
          spellcheck={false}
          value={text.value}
          onInput={(event) => {
            text.value = event.currentTarget.value;
          }}
        />
        <div class="symbols-foot">
          <span class="spacer muted number">
            {counted(symbols.length, "symbol")}
            {given &&
              given.length > MAX_LIST_SYMBOLS &&
              `: a list holds only the first of these ${count(given.length)}`}
          </span>
          <button type="button" class="button outlined" onClick={() => chooser.current?.click()}>
            <Icon name="upload" size={15} /> Import a file
          </button>
          <input
            ref={chooser}
            type="file"
            accept=".txt,.csv,.tsv,text/*"
            hidden
            onChange={({ currentTarget }) => {
              read(currentTarget.files?.[0]);
              currentTarget.value = "";
            }}
          />
        </div>
        <UnknownSymbols added={added.value} />
        <FormEnd attempt={attempt} submit={exists ? "Add" : "Make list"} />
      </form>
    </Dialog>
  );
}

export function RenameDialog({ list }: { list: string }) {
  const name = useSignal(list);
  const attempt = useAttempt();

  async function rename() {
    if (name.value.trim() !== list) await change("change_list", { list, action: "rename", name: name.value });
    attempt.close();
  }

  return (
    <Dialog title={`Rename ${listTitle(list)}`} size="narrow">
      <form class="dialog-body" onSubmit={attempt.onSubmit(rename)}>
        <TextField label="Name" value={name} maxLength={MAX_LIST_NAME} autofocus />
        <FormEnd attempt={attempt} submit="Rename" />
      </form>
    </Dialog>
  );
}
