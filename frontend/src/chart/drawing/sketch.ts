/** The server's drawings with the user's unfinished edits laid over them. */

import { batch, computed, signal } from "@preact/signals";
import type { Point, Series, ShownChart } from "../../wire";
import {
  callToDraw,
  callToMove,
  type Drawing,
  drafted,
  hasExtent,
  inTimeOrder,
  isPossible,
  isSame,
  KINDS,
  type Pen,
  type ToolRequest,
} from "./kinds";

/** Rejects if the call is refused, and has then told the user why. */
export type CallTool = (
  name: string,
  args: Record<string, unknown>,
) => Promise<{ seq: number; chart_state: ShownChart }>;

interface Edit {
  /** Empty for a new drawing. */
  id: string;
  /** Null for a removal. */
  drawing: Drawing | null;
  /** The state that holds this edit, once the server has said. */
  seq: number;
}

export class Sketch {
  readonly selectedId = signal<string | null>(null);
  readonly hoveredId = signal<string | null>(null);
  /** What is being drawn or dragged now. */
  readonly draft = signal<Drawing | null>(null);
  /** Where a drawing of several points would start. */
  readonly aim = signal<Point | null>(null);
  /** The points of the drawing in hand that have been placed, and the one that is being. */
  readonly chosen = signal<readonly Point[]>([]);
  private tip: Point | null = null;

  private readonly saved = signal<readonly Drawing[]>([]);
  /** The socket may be slower than a call's answer, so an edit stays until the state that holds it arrives. */
  private readonly edits = signal<readonly Edit[]>([]);
  private seq = 0;

  readonly drawings = computed(() => {
    const draft = this.draft.value;
    const changes = [...this.edits.value, ...(draft ? [{ id: draft.id, drawing: draft }] : [])];
    const byId = new Map<string | number, Drawing | null>(
      this.saved.value.map((drawing) => [drawing.id, drawing]),
    );
    for (const [order, { id, drawing }] of changes.entries()) byId.set(id || order, drawing);
    return [...byId.values()].filter((drawing) => drawing !== null);
  });

  readonly selected = computed(
    () => this.drawings.value.find(({ id }) => id === this.selectedId.value) ?? null,
  );

  readonly any = computed(() => this.saved.value.length > 0);

  constructor(
    private readonly callTool: CallTool,
    readonly pen = signal<Pen | null>(null),
    readonly magnet = signal(true),
  ) {}

  /** True while the user's own edit may still be on its way back in a state. */
  get editing(): boolean {
    return this.edits.value.length > 0;
  }

  take(drawings: readonly Drawing[], seq: number): void {
    this.seq = seq;
    batch(() => {
      this.saved.value = drawings;
      this.dropArrived();
    });
  }

  /** For another symbol or another store, where nothing in hand applies. */
  reset(): void {
    batch(() => {
      this.edits.value = [];
      this.selectedId.value = null;
      this.choose(null);
    });
  }

  choose(pen: Pen | null): void {
    batch(() => {
      this.pen.value = pen;
      this.draft.value = null;
      this.aim.value = null;
      this.chosen.value = [];
      this.tip = null;
      if (pen) this.selectedId.value = null;
    });
  }

  /** Takes the pen to a point. */
  movePen(point: Point, series: Series): void {
    const [pen, chosen] = [this.pen.value, this.chosen.value];
    if (!pen) return;
    const draft = drafted(pen, ...chosen, point);
    if (!isPossible(draft, series)) return;
    const waiting = !chosen.length && KINDS[pen].steps.length > 1;
    this.tip = point;
    batch(() => {
      this.aim.value = waiting ? point : null;
      this.draft.value = waiting ? null : draft;
    });
  }

  /** A first point is placed as the press begins, so that a drag can go on to the second. */
  begin(): void {
    const [pen, start] = [this.pen.value, this.aim.value];
    if (!pen || !start) return;
    batch(() => {
      this.chosen.value = [start];
      this.draft.value = drafted(pen, start);
      this.aim.value = null;
    });
  }

  /** Places the point that the pen is at, unless it is still on the last. The final one finishes the drawing. */
  placePoint(): void {
    const [draft, chosen, tip] = [this.draft.value, this.chosen.value, this.tip];
    if (!draft || !tip || !hasExtent(draft) || chosen.some((point) => isSame(point, tip))) return;
    if (chosen.length + 1 < KINDS[draft.type].steps.length) this.chosen.value = [...chosen, tip];
    else void this.draw(draft);
  }

  /** When another chart becomes the active one. The pen goes there too, so it stays in hand. */
  letGo(): void {
    batch(() => {
      this.draft.value = null;
      this.chosen.value = [];
      this.selectedId.value = null;
    });
  }

  /** The way to a drawing by keyboard, and to one that is out of sight. */
  selectNext(): void {
    const saved = this.saved.value;
    const next = saved[(saved.findIndex(({ id }) => id === this.selectedId.value) + 1) % saved.length];
    this.choose(null);
    this.selectedId.value = next?.id ?? null;
  }

  async draw(draft: Drawing): Promise<void> {
    const drawing = inTimeOrder(draft);
    this.choose(null);
    const made = await this.send("", drawing, callToDraw(drawing));
    if (made && !this.pen.value) this.selectedId.value = made.id;
  }

  async move(draft: Drawing): Promise<void> {
    const drawing = KINDS[draft.type].sloped ? inTimeOrder(draft) : draft;
    await this.send(drawing.id, drawing, callToMove(drawing));
  }

  async relabel(id: string, text: string): Promise<void> {
    const drawing = this.drawings.value.find((other) => other.id === id);
    const label = text.trim() || null;
    if (!drawing || label === drawing.label) return;
    await this.send(id, { ...drawing, label }, ["label_drawing", { id, label }]);
  }

  async remove({ id }: Drawing): Promise<void> {
    this.selectedId.value = null;
    await this.send(id, null, ["remove_drawing", { id }]);
  }

  /** Shows the edit at once, and takes it back if it is refused. Gives the drawing as the server has it. */
  private async send(
    id: string,
    drawing: Drawing | null,
    [name, args]: ToolRequest,
  ): Promise<Drawing | null> {
    const edit = { id, drawing, seq: Infinity };
    batch(() => {
      this.edits.value = [...this.edits.value, edit];
      this.draft.value = null;
    });
    const answer = await this.callTool(name, args).catch(() => null);
    if (!this.edits.value.includes(edit)) return null;
    const drawings = answer?.chart_state.drawings ?? [];
    const kept = (id ? drawings.find((other) => other.id === id) : drawings.at(-1)) ?? null;
    const settled = answer ? [{ id: kept?.id ?? id, drawing: kept, seq: answer.seq }] : [];
    batch(() => {
      this.edits.value = this.edits.value.flatMap((other) => (other === edit ? settled : other));
      this.dropArrived();
    });
    return kept;
  }

  private dropArrived(): void {
    this.edits.value = this.edits.value.filter((edit) => edit.seq > this.seq);
  }
}
