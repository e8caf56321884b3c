// Pointers and the wheel: one pointer presses and drags, and two pinch and pan.

import { distance, type Point } from "./geometry";
import type { Viewport } from "./viewport";

/** In pixels: how far a finger moves before it is surely not the first of two. */
const SLOP = 8;

/** What one pointer does. Points are the board's. */
export interface Stroker {
  /** Returns whether anything was taken hold of. */
  press(point: Point): boolean;
  drag(from: Point, to: Point): void;
  release(): void;
  /** Undoes the stroke, which was the start of a pinch. */
  retract(): void;
}

const screenPoint = (event: MouseEvent): Point => [event.clientX, event.clientY];
const middle = (one: Point, other: Point): Point => [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];

export function followFingers(svg: SVGSVGElement, viewport: Viewport, stroker: Stroker) {
  const fingers = new Map<number, Point>();
  /** From a second finger until all have lifted, they only move the view. */
  let state: "waiting" | "stroking" | "viewing" = "viewing";
  const begin = (at: Point) => (state = stroker.press(viewport.pointAt(at)) ? "stroking" : "viewing");
  let hasPressed = false;

  svg.onpointerdown = (event) => {
    if (event.button !== 0) return;
    if (event.isPrimary) fingers.clear();
    svg.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, screenPoint(event));
    if (fingers.size > 1) {
      if (hasPressed) stroker.retract();
      [state, hasPressed] = ["viewing", false];
      return;
    }
    // A number that is being typed counts first. If that changes the board, the press was aimed at another.
    const typed = document.activeElement;
    const isEdited = typed instanceof HTMLInputElement && typed.type === "number" && typed.value !== typed.defaultValue;
    if (isEdited) typed.blur();
    state = isEdited ? "viewing" : "waiting";
    hasPressed = state === "waiting" && event.pointerType !== "touch";
    if (hasPressed) begin(screenPoint(event));
  };

  svg.onpointermove = (event) => {
    const [from, to] = [fingers.get(event.pointerId), screenPoint(event)];
    if (!from || (state === "waiting" && distance(from, to) < SLOP)) return;
    fingers.set(event.pointerId, to);
    if (state === "waiting") {
      hasPressed = true;
      begin(from);
    }
    const other = [...fingers].find(([id]) => id !== event.pointerId)?.[1];
    if (state === "stroking") stroker.drag(viewport.pointAt(from), viewport.pointAt(to));
    else if (!other) viewport.move(from, to);
    else
      viewport.move(middle(from, other), middle(to, other), distance(to, other) / Math.max(1, distance(from, other)));
  };

  svg.onpointerup = svg.onpointercancel = (event) => {
    const at = fingers.get(event.pointerId);
    if (!at) return;
    if (state === "waiting" && event.type === "pointerup") begin(at);
    fingers.delete(event.pointerId);
    [state, hasPressed] = ["viewing", false];
    stroker.release();
  };

  // A pinch on a touchpad comes as the wheel with Ctrl.
  const turn = (event: WheelEvent) => {
    if (!event.ctrlKey && !viewport.isZoomed) return;
    event.preventDefault();
    const at = screenPoint(event);
    if (event.ctrlKey) viewport.move(at, at, Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100));
    else viewport.move(at, [at[0] - event.deltaX, at[1] - event.deltaY]);
  };
  // Otherwise a quick drag is a fling, and the next tap only stops it.
  svg.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  svg.addEventListener("wheel", turn, { passive: false });
}
