// Runs in the real page before its own scripts, and notes which buckets each frame of the tracks drew, and when.
import { API_PREFIX } from '../../shared/protocol/endpoint.ts';
import type { TimelineIndex } from '../../shared/model/timeline.ts';
import { LIVE } from '../../shared/protocol/messages.ts';
import { decodeUpdate } from '../../shared/protocol/update.ts';
import { onTracksDrawn } from './tracks-drawn.ts';

export interface Frame {
  /** On the live axis: the start of the newest bucket that every track had, and the present in that update. */
  newestNs: number;
  presentNs: number;
  /** On the page's clock: when the browser says that the frame reached the screen. */
  shownMs?: number;
}

/** An element that has gone by the time of its report gets none. */
const WITNESS_LIFE_MS = 1000;

export const frames: Frame[] = [];
let held: Frame | undefined;

function noteUpdate({ data }: MessageEvent<unknown>): void {
  if (!(data instanceof ArrayBuffer)) return;
  // The minimap's view has one series.
  for (const { runs, level, extent } of decodeUpdate(new Uint8Array(data)).views.filter(
    ({ runs }) => runs.length > 1,
  )) {
    const newest = Math.min(...runs.map(({ run }) => run.first + run.max.findLastIndex(Number.isFinite)));
    held = { newestNs: newest * 2 ** level, presentNs: extent.endNs };
  }
}

/** The browser reports the moment at which an element is first shown, so each frame gets a new one. */
function noteFrame(): void {
  if (!held || held === frames.at(-1)) return;
  const witness = Object.assign(document.createElement('div'), { textContent: '.' });
  witness.setAttribute('elementtiming', String(frames.push(held) - 1));
  witness.style.cssText = 'position: fixed; top: 0; left: 0; z-index: 9';
  document.body.append(witness);
  setTimeout(() => witness.remove(), WITNESS_LIFE_MS);
}

window.WebSocket = class extends WebSocket {
  constructor(url: string | URL) {
    super(url);
    this.addEventListener('message', noteUpdate);
  }
};

onTracksDrawn(noteFrame);

new PerformanceObserver((list) => {
  for (const entry of list.getEntries() as (PerformanceEntry & { identifier: string; renderTime: number })[]) {
    frames[Number(entry.identifier)].shownMs = entry.renderTime;
  }
}).observe({ type: 'element' });

/** What to add to the page's clock to get the live axis, from the quickest of some round trips. */
export async function axisOffsetMs(token: string): Promise<number> {
  let best = { tripMs: Infinity, offsetMs: NaN };
  for (let attempt = 0; attempt < 20; attempt++) {
    const askedMs = performance.now();
    const response = await fetch(`${API_PREFIX}/timelines/${LIVE}`, {
      headers: { Accept: 'application/json', Authorization: `Bearer ${token}` },
    });
    const tripMs = performance.now() - askedMs;
    const { endNs } = (await response.json()) as TimelineIndex;
    if (tripMs < best.tripMs) best = { tripMs, offsetMs: endNs / 1e6 - (askedMs + tripMs / 2) };
  }
  return best.offsetMs;
}

/** How many pixels the coloured part of the plot ends from where the last frame's newest bucket belongs. */
export function inkError(windowNs: number): number {
  const canvas = document.querySelector<HTMLCanvasElement>('[data-testid=plot] canvas')!;
  const { width, height } = canvas;
  const { data } = canvas.getContext('2d')!.getImageData(0, 0, width, height);
  const isColoured = (x: number, y: number): boolean => {
    const channels = data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3);
    return Math.max(...channels) - Math.min(...channels) > 60;
  };
  const rows = [...Array(height).keys()];
  const inked = [...Array(width).keys()].findLast((x) => rows.some((y) => isColoured(x, y))) ?? NaN;
  const { newestNs, presentNs } = frames.at(-1)!;
  return inked - width * (1 - (presentNs - newestNs) / windowNs);
}
