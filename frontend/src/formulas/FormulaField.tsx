import "./formulas.css";
import type { Signal } from "@preact/signals";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { Option } from "../controls/Option";
import { capitalized } from "../format";
import { Icon } from "../Icon";
import { useFetched } from "../session/fetched";
import type { Checked, Word } from "../wire";
import type { Offer } from "./completion";
import { check, type Draft, useVocabulary } from "./language";
import { useCompletion } from "./useCompletion";

const PAUSE_MS = 200;
const LIST_PX = 236;

interface Props extends Omit<Draft, "formula"> {
  label: string;
  value: Signal<string>;
  optional?: boolean;
  autofocus?: boolean;
  placeholder?: string;
  onChecked?(checked: Checked | null): void;
}

/** Completes names, underlines what is wrong, and says in plain words what is right. Enter submits its form. */
export function FormulaField(props: Props) {
  const { label, value, condition, interval, onChecked } = props;
  const id = useId();
  const words = useVocabulary();
  const { offers, active, take, call, box } = useCompletion(value, words);

  const text = value.value;
  const draft = { formula: text, condition, interval };
  const { answer, current } = useFetched(
    text.trim() ? JSON.stringify([draft, words.length]) : null,
    (abort) => check(draft, abort),
    PAUSE_MS,
  );
  const checked = current ? answer : null;
  useEffect(() => onChecked?.(checked), [checked]);
  useLayoutEffect(() => box.ref.current?.setSelectionRange(text.length, text.length), []);

  // A name that is half typed is not yet a mistake.
  const fault = checked?.problem && offers.length === 0 ? checked : null;
  const example = words.find(({ kind }) => kind === "condition")?.about;

  return (
    <div class="formula-field">
      <label for={id}>{label}</label>
      <div class="formula-box">
        <Underlined text={text} fault={fault} />
        <textarea
          {...box}
          id={id}
          rows={1}
          aria-autocomplete="list"
          aria-controls={offers.length > 0 ? `${id}-offers` : undefined}
          aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
          aria-describedby={`${id}-says`}
          aria-invalid={!!checked?.problem}
          placeholder={props.placeholder ?? (example && `Such as ${example}`)}
          required={!props.optional}
          autofocus={props.autofocus}
          autocomplete="off"
          autocapitalize="off"
          autocorrect="off"
          spellcheck={false}
          enterkeyhint="go"
          value={text}
        />
        {offers.length > 0 && <Offers id={id} offers={offers} active={active} take={take} />}
      </div>
      <Feedback
        id={`${id}-says`}
        fault={fault}
        reading={text.trim() ? answer?.words : null}
        current={current}
        meaning={words.find(({ name, kind }) => kind === "condition" && name === checked?.formula)?.about}
        call={call}
      />
    </div>
  );
}

/** A copy of the text behind the field, which gives it its height and carries the underline. */
function Underlined({ text, fault }: { text: string; fault: Checked | null }) {
  // The server counts characters, and not the halves of an emoji.
  const letters = [...text];
  const { start = letters.length, end = letters.length } = fault ?? {};
  return (
    <div class="formula-copy" aria-hidden="true">
      {letters.slice(0, start).join("")}
      {fault && <mark>{letters.slice(start, end).join("") || "\u00a0"}</mark>}
      {`${letters.slice(end).join("")} `}
    </div>
  );
}

interface OffersProps {
  id: string;
  offers: readonly Offer[];
  active: number;
  take(offer: Offer): void;
}

/** A popover, so that the dialog's edge does not cut it off. */
function Offers({ id, offers, active, take }: OffersProps) {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = list.current as HTMLDivElement;
    const { left, bottom, width } = (element.parentElement as Element).getBoundingClientRect();
    Object.assign(element.style, {
      inset: `${bottom + 4}px auto auto ${left}px`,
      width: `${width}px`,
      maxHeight: `${Math.min(LIST_PX, innerHeight - bottom - 12)}px`,
    });
    element.togglePopover(true);
  });
  return (
    <div
      ref={list}
      id={`${id}-offers`}
      popover="manual"
      class="menu formula-offers"
      role="listbox"
      aria-label="Completions"
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
    >
      {offers.map((offer, index) => (
        <Option key={offer.usage} id={`${id}-${index}`} active={index === active} choose={() => take(offer)}>
          <span class="offer">
            <code class="clipped">{offer.usage}</code>
            <small class="clipped">{offer.about}</small>
          </span>
          {index === 0 && active < 0 && <kbd>Tab</kbd>}
        </Option>
      ))}
    </div>
  );
}

interface FeedbackProps {
  id: string;
  fault: Checked | null;
  reading: string | null | undefined;
  /** The last reading stays, dimmed, while the next is on its way, so that the form does not jump. */
  current: boolean;
  /** What a named condition stands for. */
  meaning: string | undefined;
  call: Word | undefined;
}

function Feedback({ id, fault, reading, current, meaning, call }: FeedbackProps) {
  return (
    <div id={id} class="formula-says" aria-live="polite">
      {fault && (
        <p class="fault">
          <Icon name="warning" size={14} /> <span>{fault.problem}</span>
        </p>
      )}
      {reading && (
        <p class={current ? "reading" : "reading outdated"}>
          <Icon name="check" size={14} />{" "}
          <span>
            {capitalized(reading)}
            {meaning && `: ${meaning}`}
          </span>
        </p>
      )}
      {call && !(reading && current) && (
        <p>
          <span>
            <code>{call.usage}</code> {call.about}
          </span>
        </p>
      )}
    </div>
  );
}
