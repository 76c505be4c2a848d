/** Where "here" is. */

import type { Point } from "../../wire";

const REST_MS = 200;
/** A pointer that has made this many moves without a rest is on its way somewhere. */
const TRAVEL_MOVES = 4;

/**
 * A mouse on its way to the command line crosses the chart, so its last place there is only an edge.
 * Once it has left, "here" is where it last rested.
 */
export class PointerMemory {
  point: Point | null = null;
  private rested: Point | null = null;
  private moves = 0;
  private movedAt = 0;

  move(point: Point, at_ms: number): void {
    this.noteRest(at_ms);
    this.point = point;
    this.moves += 1;
    this.movedAt = at_ms;
  }

  /** A click or tap marks a place however briefly the pointer stays. */
  press(point: Point): void {
    this.point = this.rested = point;
    this.moves = 0;
  }

  leave(at_ms: number): void {
    this.noteRest(at_ms);
    if (this.moves >= TRAVEL_MOVES && this.rested) this.point = this.rested;
    this.rested = this.point;
    this.moves = 0;
  }

  private noteRest(at_ms: number): void {
    if (at_ms - this.movedAt < REST_MS) return;
    this.rested = this.point;
    this.moves = 0;
  }
}
