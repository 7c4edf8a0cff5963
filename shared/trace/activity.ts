// The idle and queue-depth tracks of each GPU.
import { remember } from '../base/remember.ts';
import type { TimeRange } from '../model/timeline.ts';
import { causeOf } from './explain.ts';
import { UNNAMED_HOST_CODE, type GpuActivity } from './explanation.ts';
import type { Label, TraceFacts } from './facts.ts';

interface Crowd extends TimeRange {
  idleNs: number;
  nsByLabel: Map<number, number>;
}

class Tracks {
  /** By pixel. A stretch that is longer than a pixel stands alone, under a key of its own. */
  readonly idle = new Map<number, Crowd>();
  /** The change from the pixel before, so that a long wait in the queue costs no more than a short one. */
  readonly depthChanges: Float64Array;

  constructor(pixels: number) {
    this.depthChanges = new Float64Array(pixels + 2);
  }

  addDepth(position: number, change: number): void {
    const pixel = Math.floor(position);
    this.depthChanges[pixel] += change * (pixel + 1 - position);
    this.depthChanges[pixel + 1] += change * (position - pixel);
  }
}

export function activityOf(facts: TraceFacts, range: TimeRange, pixels: number): GpuActivity[] {
  const pixelNs = (range.endNs - range.startNs) / pixels;
  const positionOf = (ns: number): number => (ns - range.startNs) / pixelNs;
  const byGpu = new Map<number, Tracks>();
  const add = ({ type, owner }: Label, label: number, startNs: number, endNs: number): void => {
    if (type !== 'idle' && type !== 'queued') return;
    const tracks = remember(byGpu, owner, () => new Tracks(pixels));
    if (type === 'queued') {
      tracks.addDepth(positionOf(startNs), 1);
      return tracks.addDepth(positionOf(endNs), -1);
    }
    const ns = endNs - startNs;
    const key = ns > pixelNs ? -1 - tracks.idle.size : Math.floor(positionOf(startNs));
    const crowd = remember(tracks.idle, key, () => ({
      startNs,
      endNs,
      idleNs: 0,
      nsByLabel: new Map<number, number>(),
    }));
    crowd.endNs = Math.max(crowd.endNs, endNs);
    crowd.idleNs += ns;
    crowd.nsByLabel.set(label, (crowd.nsByLabel.get(label) ?? 0) + ns);
  };
  const { gpus, labels, names } = facts.scan(range, (known) => ({ label, startNs, endNs, length }) => {
    for (let at = 0; at < length; at++) add(known.labels[label[at]], label[at], startNs[at], endNs[at]);
  });
  return gpus.map((gpu, owner) => {
    const { idle, depthChanges } = byGpu.get(owner) ?? new Tracks(pixels);
    let depth = 0;
    return {
      ...gpu,
      idle: [...idle.values()].map(({ nsByLabel, ...stretch }) => {
        const { tag, name } = labels[[...nsByLabel].sort((a, b) => b[1] - a[1])[0][0]];
        return { ...stretch, cause: causeOf(tag), name: names[name] || UNNAMED_HOST_CODE };
      }),
      queueDepth: Array.from(depthChanges.subarray(0, pixels), (change) =>
        Math.abs(Math.round((depth += change) * 1000) / 1000),
      ),
    };
  });
}
