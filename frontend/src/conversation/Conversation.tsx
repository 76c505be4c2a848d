import "./conversation.css";
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../controls/IconButton";
import { reveal } from "../panels";
import { transcript } from "../session/connection";
import { replayTime } from "../session/state";
import { sawLater } from "../session/transcript";
import { TurnBody, TurnView } from "./TurnView";
import { Welcome } from "./Welcome";

const NEAR_END_PX = 40;
const TURN_MARGIN_PX = 8;

export function Conversation() {
  const all = transcript.turns.value;
  const turns = all.filter((turn) => !sawLater(turn, replayTime.value));
  const scroller = useRef<HTMLElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  const newest = turns.at(-1)?.id;

  // A new sentence always comes into view. A growing reply does not drag away a reader who scrolled up.
  useLayoutEffect(() => {
    following.current = newest !== undefined;
  }, [newest]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const keepUp = new ResizeObserver(() => {
      if (!following.current) return;
      element.scrollTo(0, element.scrollHeight);
      // An answer that its cards make taller than the panel is read from its top.
      const turn = element.querySelector(".turn.answered:last-child:has(.card)");
      const hidden = turn ? element.getBoundingClientRect().top - turn.getBoundingClientRect().top : 0;
      if (hidden <= 0) return;
      element.scrollBy(0, -hidden - TURN_MARGIN_PX);
      following.current = false;
    });
    for (const box of [element, ...element.children]) keepUp.observe(box);
    return () => keepUp.disconnect();
  }, []);

  function onScroll({ currentTarget: element }: { currentTarget: HTMLElement }) {
    // Being far from the end is not enough: a reply can grow between our own scroll and its event.
    if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX)
      following.current = true;
    else if (element.scrollTop < lastTop.current) following.current = false;
    lastTop.current = element.scrollTop;
  }

  return (
    <section ref={scroller} class="conversation" aria-label="Conversation" onScroll={onScroll}>
      <div class="turns">
        {all.length === 0 && <Welcome />}
        {turns.length < all.length && (
          <p class="muted">Turns that saw later prices are hidden during the replay.</p>
        )}
        {turns.map((turn) => (
          <TurnView key={turn.id} turn={turn} />
        ))}
      </div>
    </section>
  );
}

/** While the conversation is out of sight, each new reply shows above the command line. */
export function LatestTurn() {
  const turn = transcript.turns.value.at(-1);
  const dismissed = useSignal(turn?.phase === "answered" ? turn.id : null);
  if (!turn || turn.id !== transcript.latest.value?.id || turn.id === dismissed.value) return null;
  if (sawLater(turn, replayTime.value)) return null;
  return (
    <div class="latest-turn">
      <div key={turn.id} class={`turn ${turn.phase}`}>
        <TurnBody turn={turn} />
      </div>
      <IconButton icon="chat" label="Show the conversation" small onClick={() => reveal("conversation")} />
      <IconButton
        icon="close"
        label="Hide this reply"
        small
        onClick={() => {
          dismissed.value = turn.id;
        }}
      />
    </div>
  );
}

/** Gives screen readers each reply once it is whole, and never the history or the fragments of a stream. */
export function Announcer() {
  const turn = transcript.latest.value;
  return (
    <div class="visually-hidden" role="status" aria-label="Latest reply">
      {turn?.phase === "answered" && <p key={turn.id}>{spoken(turn.exchange)}</p>}
    </div>
  );
}

function spoken({ text, unverified }: { text: string; unverified: readonly string[] }): string {
  return unverified.length > 0 ? `${text} Unverified: ${unverified.join(", ")}.` : text;
}
