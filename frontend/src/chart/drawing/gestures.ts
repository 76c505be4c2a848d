/** Mouse, pen and touch on the price pane. Whatever is not a drawing's gesture is left to the library to pan. */

import type { Point } from "../../wire";
import { distance, type Figure, type Grip, type Hit, hit, type Projection, type XY } from "../canvas/figure";
import type { Scene } from "../canvas/scene";
import { callToMove, type Drawing, hasExtent, isPossible } from "./kinds";
import { dragged, type Placing, pointAt } from "./placing";
import { PointerMemory } from "./pointer";
import type { Sketch } from "./sketch";

/** In pixels: how near a line must be to be grabbed, a high or low to snap, and how far a click may wander. */
const FINE = { reach: 6, pull: 8, slop: 3 };
const COARSE = { reach: 18, pull: 14, slop: 8 };

export interface PricePane {
  /** Null while the chart is covered. */
  scene(): Scene | null;
  projection(): Projection | null;
  figures(): Figure[];
}

interface Contact {
  at: XY;
  inside: boolean;
  touch: boolean;
  reach: number;
  slop: number;
  placing: Placing;
}

type Press = { from: XY; moved: boolean } & (
  | { kind: "pan"; over: string | null }
  | { kind: "draw" }
  | { kind: "drag"; drawing: Drawing; grip: Grip }
);

export class Gestures {
  pointer = new PointerMemory();
  private press: Press | null = null;
  private readonly listening = new AbortController();

  constructor(
    private readonly host: HTMLElement,
    private readonly pane: PricePane,
    private readonly sketch: Sketch,
  ) {
    const options = { capture: true, signal: this.listening.signal };
    const contact = (handle: (contact: Contact, event: PointerEvent) => void) => (event: PointerEvent) => {
      const found = event.isPrimary ? this.contact(event) : null;
      if (found) handle.call(this, found, event);
    };
    host.addEventListener("pointerdown", contact(this.down), options);
    host.addEventListener("pointermove", contact(this.hover), options);
    host.addEventListener("pointerleave", (event) => this.leave(event), { signal: options.signal });
    // A drag goes on outside the chart. Capturing the pointer instead would freeze the library's crosshair.
    window.addEventListener("pointermove", contact(this.drag), options);
    window.addEventListener("pointerup", contact(this.up), options);
    window.addEventListener("pointercancel", () => this.abandon(), options);
    // The library starts to pan on these, and they come after `pointerdown`.
    const withhold = (event: Event) => this.press && this.press.kind !== "pan" && event.stopPropagation();
    host.addEventListener("mousedown", withhold, options);
    host.addEventListener("touchstart", withhold, { ...options, passive: true });
  }

  /** Drops the gesture in hand, and says whether there was one. */
  abandon(): boolean {
    const busy = this.sketch.pen.value !== null || this.sketch.draft.value !== null;
    this.press = null;
    this.sketch.choose(null);
    return busy;
  }

  stop(): void {
    this.listening.abort();
  }

  private contact(event: PointerEvent): Contact | null {
    if (!this.press && !this.host.contains(event.target as Node)) return null;
    const [scene, projection] = [this.pane.scene(), this.pane.projection()];
    if (!scene || !projection) return null;
    const { left, top } = this.host.getBoundingClientRect();
    const at = { x: event.clientX - left, y: event.clientY - top };
    const touch = event.pointerType === "touch";
    const { reach, slop, pull } = touch ? COARSE : FINE;
    // As in other charting programs, Ctrl or Command reverses the magnet while it is held.
    const snaps = this.sketch.magnet.value !== (event.ctrlKey || event.metaKey);
    // The last few pixels are the handle that resizes the pane.
    const inside = at.x >= 0 && at.x < projection.width && at.y >= 0 && at.y < projection.height - 4;
    return { at, inside, touch, reach, slop, placing: { scene, projection, pull: snaps ? pull : 0 } };
  }

  private down(contact: Contact, event: PointerEvent): void {
    if (event.button !== 0 || !contact.inside) return;
    const { sketch } = this;
    const begun = { from: contact.at, moved: false };
    this.pointer.press(exactPoint(contact));
    if (sketch.pen.value) {
      this.press = { ...begun, kind: "draw" };
      this.movePen(contact);
      sketch.begin();
      return;
    }
    const found = this.hit(contact);
    const drawing = sketch.drawings.value.find(({ id }) => id === found?.id);
    // A finger that pans often lands on a line, so it drags only what was selected first.
    if (found && drawing && (!contact.touch || drawing.id === sketch.selectedId.value)) {
      sketch.selectedId.value = drawing.id;
      this.press = { ...begun, kind: "drag", drawing, grip: found.grip };
    } else {
      this.press = { ...begun, kind: "pan", over: found?.id ?? null };
    }
  }

  private hover(contact: Contact, event: PointerEvent): void {
    if (this.press || event.buttons) return;
    if (!contact.inside) {
      this.leave(event);
      return;
    }
    const pen = this.sketch.pen.value;
    this.pointer.move(exactPoint(contact), event.timeStamp);
    if (!pen) this.sketch.hoveredId.value = this.hit(contact)?.id ?? null;
    else this.movePen(contact);
  }

  private leave(event: PointerEvent): void {
    this.pointer.leave(event.timeStamp);
    this.sketch.hoveredId.value = null;
    this.sketch.aim.value = null;
    if (!this.press && !this.sketch.chosen.value.length) this.sketch.draft.value = null;
  }

  private drag(contact: Contact): void {
    const { press, sketch } = this;
    if (!press) return;
    press.moved ||= distance(press.from, contact.at) > contact.slop;
    if (!press.moved) return;
    if (press.kind === "draw") this.movePen(contact);
    if (press.kind === "drag") {
      const draft = dragged(contact.placing, press.drawing, press.grip, press.from, contact.at);
      if (hasExtent(draft) && isPossible(draft, contact.placing.scene.series)) sketch.draft.value = draft;
    }
  }

  private up(): void {
    const { press, sketch } = this;
    const draft = sketch.draft.value;
    this.press = null;
    if (press?.kind === "pan" && !press.moved) sketch.selectedId.value = press.over;
    if (!press || !draft) return;
    if (press.kind === "draw") sketch.placePoint();
    if (press.kind === "drag") {
      const changed = JSON.stringify(callToMove(draft)) !== JSON.stringify(callToMove(press.drawing));
      if (changed) void sketch.move(draft);
      else sketch.draft.value = null;
    }
  }

  private movePen({ placing, at }: Contact): void {
    this.sketch.movePen(pointAt(placing, at), placing.scene.series);
  }

  private hit({ at, reach }: Contact): Hit | null {
    return hit(this.pane.figures(), at, reach);
  }
}

function exactPoint({ placing, at }: Contact): Point {
  return pointAt({ ...placing, pull: 0 }, at);
}
