/** The keyboard on the price pane: arrows and Enter place a drawing's points, and arrows move a selected one. */

import type { XY } from "../canvas/figure";
import type { PricePane } from "./gestures";
import { hasExtent, isPossible } from "./kinds";
import { dragged, type Placing, pointAt } from "./placing";
import type { Sketch } from "./sketch";

const WAYS: Record<string, XY> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const STEP_PX = 4;
const STEPS_WITH_SHIFT = 10;

export class Arrows {
  /** Where the next point would go, once an arrow has been pressed with a pen in hand. */
  private cursor: XY | null = null;
  private moving = false;

  constructor(
    private readonly pane: PricePane,
    private readonly sketch: Sketch,
  ) {}

  /** Says whether the key had a use here. */
  down({ key, shiftKey, repeat }: KeyboardEvent): boolean {
    const [scene, projection] = [this.pane.scene(), this.pane.projection()];
    if (!scene || !projection) return false;
    const { sketch } = this;
    if (!sketch.pen.value || !(sketch.draft.value || sketch.aim.value)) this.cursor = null;
    const way = WAYS[key];
    if (!way) return key === "Enter" && this.cursor !== null && (repeat || this.place());
    const steps = shiftKey ? STEPS_WITH_SHIFT : 1;
    const bars = Math.ceil(STEP_PX / projection.spacing);
    const by = { x: way.x * steps * bars * projection.spacing, y: way.y * steps * STEP_PX };
    const placing = { scene, projection, pull: 0 };
    return sketch.pen.value ? this.aim(placing, by) : this.nudge(placing, by);
  }

  /** However long an arrow is held, that is one move. */
  up({ key }: KeyboardEvent): void {
    if (!this.moving || !(key in WAYS)) return;
    const draft = this.sketch.draft.value;
    this.moving = false;
    if (draft?.id) void this.sketch.move(draft);
  }

  private aim(placing: Placing, by: XY): boolean {
    const { width, height } = placing.projection;
    const { x, y } = this.cursor ?? { x: width / 2, y: height / 2 };
    this.cursor = { x: Math.max(0, Math.min(width, x + by.x)), y: Math.max(0, Math.min(height, y + by.y)) };
    const pull = this.sketch.magnet.value ? STEP_PX : 0;
    this.sketch.movePen(pointAt({ ...placing, pull }, this.cursor), placing.scene.series);
    return true;
  }

  private place(): boolean {
    this.sketch.begin();
    this.sketch.placePoint();
    return true;
  }

  private nudge(placing: Placing, by: XY): boolean {
    const selected = this.sketch.selected.value;
    if (!selected) return false;
    const moved = dragged(placing, selected, "whole", { x: 0, y: 0 }, by);
    const isFlat =
      "price" in selected || selected.type === "plan" || ("full_width" in selected && selected.full_width);
    const idle = by.y ? selected.type === "vertical" : isFlat;
    if (idle || !hasExtent(moved) || !isPossible(moved, placing.scene.series)) return true;
    this.sketch.draft.value = moved;
    this.moving = true;
    return true;
  }
}
