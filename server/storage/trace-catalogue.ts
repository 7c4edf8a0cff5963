// What a stored trace's facts refer to. Labels and steps grow with its length, so they are records, and not JSON.
import * as z from 'zod';
import { remember } from '../../shared/base/remember.ts';
import { gpuKeyOf } from '../../shared/trace/columns.ts';
import type { Step } from '../../shared/trace/explanation.ts';
import { factTypes, type Catalogue, type Label } from '../../shared/trace/facts.ts';
import { damaged } from '../system/damaged-file.ts';
import { readDescription, trackDescription } from './descriptions.ts';
import type { TraceParts } from './sum-tree.ts';

/** It changes with the rules that find facts. Those that were stored by other rules are found again. */
const CATALOGUE = 'catalogue 5';
const LABEL_FIELDS = 7;
const STEP_FIELDS = 9;

/** With the ids of the indexes of its two trees. */
export interface StoredCatalogue {
  catalogue: Catalogue;
  sharesId: number;
  totalsId: number;
}

const rank = z.int().min(0).nullable();
const gpu = z.object({ device: z.string(), tile: z.int().nullable(), deviceName: z.string(), rank });
const schema = z.object({
  names: z.custom<string[]>((names) => Array.isArray(names) && names.every((name) => typeof name === 'string')),
  tags: z.array(z.string()),
  tracks: z.array(gpu.extend({ kind: trackDescription.shape.kind })),
  gpus: z.array(gpu),
  ids: z.object({ labels: z.int(), steps: z.int(), sharesId: z.int(), totalsId: z.int() }),
});

export function writeCatalogue(parts: TraceParts, { catalogue, ...trees }: StoredCatalogue): void {
  const { names, tracks, gpus } = catalogue;
  const tags = new Map<string, number>();
  const labels = catalogue.labels.flatMap(({ type, owner, tag, name, operator, shapes, range }) => {
    return [factTypes.indexOf(type), owner, remember(tags, tag, () => tags.size), name, operator, shapes, range];
  });
  const [nameIds, gpuIds] = [names, gpus.map(gpuKeyOf)].map((keys) => new Map(keys.map((key, at) => [key, at])));
  const steps = catalogue.steps.flatMap((step) => [
    ...[nameIds.get(step.name)!, gpuIds.get(gpuKeyOf(step))!, step.startNs, step.endNs],
    ...[step.spanNs, step.computeNs, step.communicationNs, step.copyOnlyNs, step.idleNs],
  ]);
  const ids = {
    ...trees,
    labels: parts.put('labels', new Int32Array(labels), 4 * LABEL_FIELDS),
    steps: parts.put('steps', new Float64Array(steps), 8 * STEP_FIELDS),
  };
  // It comes last, and without it nothing else is read.
  parts.put(CATALOGUE, Buffer.from(JSON.stringify({ names, tags: [...tags.keys()], tracks, gpus, ids })), 1);
}

function among<Item>(items: readonly Item[], position: number): Item {
  if (items[position] === undefined) throw damaged('its trace refers to something that it lacks');
  return items[position];
}

type Lists = z.output<typeof schema>;

function labelsIn(fields: Int32Array, { names, tags, tracks, gpus }: Lists): Label[] {
  const labels: Label[] = [];
  for (let at = 0; at < fields.length;) {
    const [type, owner, tag] = [among(factTypes, fields[at++]), fields[at++], among(tags, fields[at++])];
    const label = {
      type,
      owner,
      tag,
      name: fields[at++],
      operator: fields[at++],
      shapes: fields[at++],
      range: fields[at++],
    };
    among(type === 'span' ? tracks : gpus, owner);
    among(names, Math.min(label.name, label.operator, label.shapes, label.range));
    among(names, Math.max(label.name, label.operator, label.shapes, label.range));
    labels.push(label);
  }
  return labels;
}

function stepsIn(fields: Float64Array, { names, gpus }: Lists): Step[] {
  const steps: Step[] = [];
  for (let at = 0; at < fields.length;) {
    const name = among(names, fields[at++]);
    const { device, tile, deviceName, rank } = among(gpus, fields[at++]);
    steps.push({
      name,
      device,
      tile,
      deviceName,
      rank,
      startNs: fields[at++],
      endNs: fields[at++],
      spanNs: fields[at++],
      computeNs: fields[at++],
      communicationNs: fields[at++],
      copyOnlyNs: fields[at++],
      idleNs: fields[at++],
    });
  }
  return steps;
}

export function readCatalogue(parts: TraceParts): StoredCatalogue | undefined {
  const id = parts.last(CATALOGUE);
  if (id === undefined) return undefined;
  const lists = readDescription(schema, Buffer.from(parts.read(id, 1)).toString());
  const { names, tracks, gpus, ids } = lists;
  const labels = labelsIn(new Int32Array(parts.read(ids.labels, 4 * LABEL_FIELDS)), lists);
  let steps: Step[] | undefined;
  const catalogue = {
    names,
    tracks,
    gpus,
    labels,
    /** They grow with the trace, and most questions need none. */
    get steps(): Step[] {
      return (steps ??= stepsIn(new Float64Array(parts.read(ids.steps, 8 * STEP_FIELDS)), lists));
    },
  };
  return { catalogue, sharesId: ids.sharesId, totalsId: ids.totalsId };
}
