import "./notes.css";
import { type Signal, signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Attempt, Problem, useAttempt } from "../controls/attempt";
import { Dialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { count, counted, dotted, exact } from "../format";
import { Icon } from "../Icon";
import { closeDialog, type OpenDialog, reveal } from "../panels";
import { say } from "../session/connection";
import { useFetched } from "../session/fetched";
import { sessionPath } from "../session/id";
import { frame, shownSymbol } from "../session/state";
import { change, press, read } from "../session/tools";
import { type FoundNotes, MAX_NOTE, type Note } from "../wire";
import { notesVersion, pinnedNotes } from "./pinned";

const PAGE = 50;
const TYPING_MS = 120;

/** A half-written note outlasts the dialog. */
const newNote = signal("");

/** With `pinned`, it opens on the notes of one pin. */
export function NotesDialog(start: Extract<OpenDialog, { name: "notes" }>) {
  const search = useSignal(start.search ?? "");
  const only = useSignal(start.symbol);
  const pinned = useSignal(start.pinned);
  const limit = useSignal(PAGE);
  const deletedAt = useSignal<number | null>(null);
  const attempt = useAttempt();
  // Another tab may load a symbol while a note is being written about this one.
  const symbol = useRef(shownSymbol.peek()).current;
  const asked = { text: search.value, symbol: only.value, limit: limit.value };
  const { answer, problem } = useFetched(
    JSON.stringify([notesVersion(), asked]),
    () => read<FoundNotes>("list_notes", asked),
    search.value ? TYPING_MS : 0,
  );
  const notes = pinned.value
    ? pinnedNotes.rows.value.filter(({ id }) => pinned.value?.includes(id))
    : (answer?.notes ?? []);
  const unlisted = (answer?.count ?? 0) - notes.length;

  function showMore() {
    if (pinned.value) pinned.value = undefined;
    else limit.value += PAGE;
  }

  async function add(text: string) {
    await change("add_note", { text, symbol });
    [pinned.value, search.value] = [undefined, ""];
  }

  async function remove(id: string) {
    deletedAt.value = (await change("delete_note", { id })).seq;
  }

  return (
    <Dialog title="Notes">
      <div class="dialog-body">
        <NoteForm
          label={`New note on ${symbol}`}
          submit="Add"
          draft={newNote}
          attempt={attempt}
          save={add}
          focus={!start.pinned}
        />
        <div class="notes-filter">
          <input
            class="input"
            type="search"
            aria-label="Search the notes"
            placeholder="Search"
            maxLength={MAX_NOTE}
            value={search.value}
            onInput={({ currentTarget }) => {
              [search.value, pinned.value] = [currentTarget.value, undefined];
            }}
          />
          <button
            type="button"
            class="button outlined"
            aria-pressed={only.value !== undefined}
            onClick={() => {
              [only.value, pinned.value] = [only.value ? undefined : symbol, undefined];
            }}
          >
            Only {only.value ?? symbol}
          </button>
        </div>
        <Problem text={attempt.problem.value ?? problem} />
        {deletedAt.value !== null && deletedAt.value === frame.value?.seq && (
          <p role="status">
            The note is deleted.{" "}
            <button type="button" class="link" onClick={() => press("undo")}>
              Undo
            </button>
          </p>
        )}
        <ul class="card" aria-label="Notes">
          {notes.toReversed().map((note) => (
            <NoteRow key={note.id} note={note} attempt={attempt} remove={remove} />
          ))}
        </ul>
        {answer?.count === 0 && (
          <p class="muted">
            {search.value || only.value
              ? "No note fits."
              : "No notes yet. You can also say “note: chased it”."}
          </p>
        )}
        <div class="notes-foot">
          <span class="spacer muted number">{answer && counted(answer.count, "note")}</span>
          {unlisted > 0 && (
            <button type="button" class="button outlined" onClick={showMore}>
              Show {pinned.value ? "all" : `${count(Math.min(unlisted, PAGE))} more`}
            </button>
          )}
          <button type="button" class="button outlined" onClick={askForPlans}>
            Open plans
          </button>
          <ExportLink url={`${sessionPath}/notes.csv`} />
        </div>
      </div>
    </Dialog>
  );
}

export function ExportLink({ url }: { url: string }) {
  return (
    <a class="button outlined table-button" href={url} download>
      <Icon name="download" size={15} /> Save all as CSV
    </a>
  );
}

function askForPlans(): void {
  closeDialog();
  reveal("conversation");
  say("What plans do I have open?");
}

function NoteRow({
  note,
  attempt,
  remove,
}: {
  note: Note;
  attempt: Attempt;
  remove(id: string): Promise<void>;
}) {
  const { id, symbol, price, time, text, simulated, practice } = note;
  const editing = useSignal(false);
  const row = useRef<HTMLLIElement>(null);
  const when = new Date(time * 1000).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short" });
  const name = `note ${id.slice(1)}`;

  function stopEditing() {
    row.current?.querySelector<HTMLElement>(".edit-button")?.focus();
    editing.value = false;
  }

  async function save(words: string) {
    if (words !== text) await change("change_note", { id, text: words });
    stopEditing();
  }

  return (
    <li class="note" ref={row}>
      <div class="note-head">
        <button
          type="button"
          class="link"
          title={`Show ${symbol}`}
          onClick={() => attempt.run(() => change("load_chart", { symbol }).then(attempt.close))}
        >
          {symbol}
        </button>
        <span class="spacer muted number">
          {dotted(price !== null && exact(price), simulated && "simulated", practice && "replay", when, name)}
        </span>
        <IconButton
          icon="edit"
          label={`Edit ${name}`}
          small
          aria-pressed={editing.value}
          onClick={() => {
            editing.value = !editing.value;
          }}
        />
        <IconButton
          icon="trash"
          label={`Delete ${name}`}
          small
          onClick={() => attempt.run(() => remove(id))}
        />
      </div>
      {editing.value ? (
        <NoteForm label={`Words of ${name}`} submit="Save" start={text} attempt={attempt} save={save} focus />
      ) : (
        <p class="note-text">{text}</p>
      )}
    </li>
  );
}

interface FormProps {
  label: string;
  submit: string;
  start?: string;
  draft?: Signal<string>;
  focus: boolean;
  attempt: Attempt;
  save(text: string): Promise<void>;
}

/** Enter saves, and Shift+Enter starts a new line. A refusal leaves the words in the box. */
function NoteForm({ label, submit, start = "", draft, focus, attempt, save }: FormProps) {
  const own = useSignal(start);
  const text = draft ?? own;
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => (focus ? box.current?.focus() : undefined), []);

  async function send() {
    const sent = text.value;
    await save(sent);
    if (text.value === sent) text.value = "";
  }

  return (
    <form class="note-form" onSubmit={attempt.onSubmit(send)}>
      <textarea
        ref={box}
        class="input"
        aria-label={label}
        placeholder={label}
        required
        autofocus={focus}
        rows={2}
        value={text.value}
        onInput={({ currentTarget }) => {
          text.value = currentTarget.value;
        }}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      <button type="submit" class="button primary">
        {submit}
      </button>
    </form>
  );
}
