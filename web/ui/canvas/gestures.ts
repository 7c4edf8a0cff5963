import type { Attachment } from 'svelte/attachments';
import { clamp } from '../../../shared/base/numbers.ts';
import { runCommandForGesture } from '../../core/commands.svelte.ts';
import { inNextFrame } from '../../core/next-frame.ts';
import { between, fractionOf, valueAt, type Interval } from './interval.ts';
import { pan, zoom, type Viewport } from './viewport.ts';

/** In CSS pixels from the element's top left corner. */
export interface Point {
  x: number;
  y: number;
}

export interface GestureHandlers {
  /** A press that did not become a drag. */
  onclick?: (point: Point) => void;
  onhover?: (point: Point | null, isDragging?: boolean) => void;
}

export const DOUBLE_CLICK = 'Double-click';
export const DRAG_THRESHOLD_PX = 3;
const EDGE_REACH_PX = 5;
const WHEEL_LINE_PX = 16;
const ZOOM_PER_WHEEL_PX = 0.008;
/** A mouse's notch is a hundred pixels or more, where a touchpad sends a few at a time. */
const MAX_WHEEL_STEP_PX = 40;

interface Drag {
  originX: number;
  /** The end of the selection that stays put; null for a pan. */
  anchor: number | null;
  moved: boolean;
}

class Gestures {
  readonly #element: HTMLElement;
  readonly #viewport: Viewport;
  readonly #handlers: GestureHandlers;
  /** The last x of each pointer that is down. Two make a pinch. */
  readonly #pressed = new Map<number, number>();
  #drag?: Drag;
  #selectionBeforeClick: Interval | null = null;

  constructor(element: HTMLElement, viewport: Viewport, handlers: GestureHandlers) {
    this.#element = element;
    this.#viewport = viewport;
    this.#handlers = handlers;
  }

  press(event: PointerEvent): void {
    if (event.button > 1) return;
    const { x } = this.#locate(event);
    const pans = event.shiftKey || event.button === 1 || event.pointerType === 'touch';
    this.#element.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, x);
    this.#drag = { originX: x, anchor: pans ? null : (this.#oppositeEdge(x) ?? this.#valueAt(x)), moved: false };
  }

  move(event: PointerEvent): void {
    const point = this.#locate(event);
    this.#viewport.pointer = this.#fraction(point.x);
    this.#handlers.onhover?.(point, this.#drag?.moved);
    const drag = this.#drag;
    const lastX = this.#pressed.get(event.pointerId);
    if (!drag || lastX === undefined) {
      this.#element.style.cursor = this.#oppositeEdge(point.x) === undefined ? '' : 'ew-resize';
      return;
    }
    drag.moved ||= Math.abs(point.x - drag.originX) > DRAG_THRESHOLD_PX;
    if (!drag.moved) return;
    this.#pressed.set(event.pointerId, point.x);
    const otherX = [...this.#pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (otherX !== undefined) this.#pinch(otherX, lastX, point.x);
    else if (drag.anchor === null) this.#pan(lastX - point.x);
    else if (drag.anchor !== this.#valueAt(point.x))
      this.#viewport.selection = between(drag.anchor, this.#valueAt(point.x));
  }

  release(event: PointerEvent): void {
    if (!this.#pressed.delete(event.pointerId)) return;
    if (event.type === 'pointerup' && this.#drag?.moved === false) this.#handlers.onclick?.(this.#locate(event));
    if (this.#pressed.size === 0) this.#drag = undefined;
  }

  countClick({ detail: clicks }: MouseEvent): void {
    if (clicks === 1) this.#selectionBeforeClick = this.#viewport.selection;
  }

  /** Its first click may have cleared the very selection that it is meant for. */
  doubleClick(event: MouseEvent): void {
    const [before, value] = [this.#selectionBeforeClick, this.#valueAt(this.#locate(event).x)];
    if (before && value >= before.start && value <= before.end) this.#viewport.selection = before;
    runCommandForGesture(DOUBLE_CLICK);
  }

  leave(): void {
    this.#viewport.pointer = null;
    this.#handlers.onhover?.(null);
  }

  wheel(event: WheelEvent): void {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    const [sideways, down] = [event.deltaX * unit, event.deltaY * unit];
    if (event.ctrlKey || event.metaKey) {
      const step = clamp(down, -MAX_WHEEL_STEP_PX, MAX_WHEEL_STEP_PX);
      this.#zoom(Math.exp(step * ZOOM_PER_WHEEL_PX), this.#locate(event).x);
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(down)) {
      this.#pan(sideways || down);
    } else return;
    event.preventDefault();
  }

  #pinch(fixedX: number, fromX: number, toX: number): void {
    const spread = (x: number): number => Math.max(EDGE_REACH_PX, Math.abs(x - fixedX));
    this.#zoom(spread(fromX) / spread(toX), fixedX);
  }

  #pan(distancePx: number): void {
    const fraction = distancePx / this.#element.clientWidth;
    inNextFrame(() => pan(this.#viewport, fraction));
  }

  #zoom(factor: number, x: number): void {
    const fraction = this.#fraction(x);
    inNextFrame(() => zoom(this.#viewport, factor, fraction));
  }

  /** If x is on an edge of the selection, its other edge. */
  #oppositeEdge(x: number): number | undefined {
    const { selection, range } = this.#viewport;
    if (!selection) return undefined;
    const isAt = (edge: number): boolean =>
      Math.abs(fractionOf(range, edge) * this.#element.clientWidth - x) <= EDGE_REACH_PX;
    return isAt(selection.end) ? selection.start : isAt(selection.start) ? selection.end : undefined;
  }

  #locate({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #fraction(x: number): number {
    return clamp(x / this.#element.clientWidth, 0, 1);
  }

  #valueAt(x: number): number {
    return valueAt(this.#viewport.range, this.#fraction(x));
  }
}

/** Zooming, panning and selecting by pointer, for an element whose width is the viewport's range. */
export function gestures(viewport: Viewport, handlers: GestureHandlers = {}): Attachment<HTMLElement> {
  return (element) => {
    const state = new Gestures(element, viewport, handlers);
    const detached = new AbortController();
    const options = { signal: detached.signal, passive: false };
    element.style.touchAction = 'pan-y';
    element.style.userSelect = 'none';
    element.addEventListener('pointerdown', (event) => state.press(event), options);
    element.addEventListener('pointermove', (event) => state.move(event), options);
    element.addEventListener('pointerup', (event) => state.release(event), options);
    element.addEventListener('pointercancel', (event) => state.release(event), options);
    element.addEventListener('pointerleave', () => state.leave(), options);
    element.addEventListener('wheel', (event) => state.wheel(event), options);
    element.addEventListener('mousedown', (event) => state.countClick(event), options);
    element.addEventListener('dblclick', (event) => state.doubleClick(event), options);
    return () => detached.abort();
  };
}
