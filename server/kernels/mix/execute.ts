// Runs one kernel of a launch on the machine, and counts what it did.
import { product } from '../../../shared/base/numbers.ts';
import { CHANNEL_TYPES, addressingModes, type ImageShape, type Sampler } from '../../../shared/kernels/image.ts';
import type { SubGroupWidth } from '../../../shared/kernels/mix/result.ts';
import type { Step } from '../arguments/bind.ts';
import { SCALARS } from '../arguments/scalars.ts';
import { formatNumbers } from '../runner/opencl/images.ts';
import type { MixAddon } from './addon.ts';
import type { Outcome } from './answers.ts';
import type { Image } from './builtins/call.ts';
import { countLines, listAccesses, listSlowMath } from './count.ts';
import { faultFindings } from './faults.ts';
import type { IrModule } from './ir/module.ts';
import type { LazyBuffer } from './lazy-buffer.ts';
import { encode } from './machine/encode.ts';
import { Graph } from './machine/graph.ts';
import { Lowering } from './lowering/lower.ts';
import { Objects } from './machine/objects.ts';
import { markVarying } from './machine/uniformity.ts';
import { Refusal } from './refusal.ts';

export interface ModelSettings {
  optimize: boolean;
  banks?: number;
}

/** What a launch's steps share. */
export interface Model extends ModelSettings {
  addon: MixAddon;
  module: IrModule;
  /** The kernels change them in place. */
  buffers: Map<string, Uint8Array | LazyBuffer>;
  /** Of those buffers that are images. */
  shapes: Map<string, ImageShape | undefined>;
  /** Those of the program that are in global memory, once a kernel has used them. */
  variables: Map<string, Uint8Array>;
}

export interface StepInput {
  step: Step;
  width: SubGroupWidth;
  parameters: { name: string; readOnly: boolean }[];
  /** In operations of single work-items. */
  budget: number;
}

/** As OpenCL C's `CLK_` flags. */
const flagsOf = ({ normalized, addressing, filter }: Sampler): bigint =>
  BigInt(Number(normalized) | (2 * addressingModes.indexOf(addressing)) | (filter === 'linear' ? 0x20 : 0x10));

function imagesAmong({ shapes }: Model, { args }: Step, placed: (bigint | Uint8Array)[]): Map<bigint, Image> {
  const images = new Map<bigint, Image>();
  args.forEach((argument, at) => {
    const shape = 'buffer' in argument && shapes.get(argument.buffer);
    if (!shape) return;
    const encoding = shape.channelType.replace(/\d+/, '').replace('half', 'float') as Image['encoding'];
    const bits = 8 * SCALARS[CHANNEL_TYPES[shape.channelType]].size;
    images.set(placed[at] as bigint, { ...shape, encoding, bits, format: formatNumbers(shape) });
  });
  return images;
}

/** Each is an address, or a value's bytes. */
function placeArguments(
  { buffers }: Model,
  { step: { args }, parameters }: StepInput,
  objects: Objects,
): (bigint | Uint8Array)[] {
  const addresses = new Map<string, bigint>();
  return args.map((argument, at) => {
    if ('value' in argument) return argument.value;
    if ('sampler' in argument) return flagsOf(argument.sampler);
    if ('localBytes' in argument)
      return objects.share(parameters[at].name, 'local', objects.allocate(argument.localBytes), true);
    const { buffer } = argument;
    const writable = args.some(
      (other, index) => 'buffer' in other && other.buffer === buffer && !parameters[index].readOnly,
    );
    if (!addresses.has(buffer)) addresses.set(buffer, objects.share(buffer, 'global', buffers.get(buffer)!, writable));
    return addresses.get(buffer)!;
  });
}

/** Throws a Refusal for what cannot be modelled. */
export async function executeStep(
  model: Model,
  input: StepInput,
  onProgress: (fraction: number) => void,
): Promise<Outcome> {
  const { step, width, budget } = input;
  const { kernel, global, local } = step;
  const { banks = width > 16 ? 32 : 16 } = model;
  const graph = new Graph();
  const objects = new Objects(model.variables);
  const args = placeArguments(model, input, objects);
  const images = imagesAmong(model, step, args);
  new Lowering(model.module, { graph, objects, global, local, width, images }, !model.optimize).kernel(kernel, args);
  markVarying(graph, objects.all);

  const groupItems = product(local);
  const groups = [0, 1, 2].map((axis) => (global[axis] ?? 1) / (local[axis] ?? 1));
  const memory = { objects: objects.forGroupOf(groupItems), sites: graph.sites };
  const tallies = await model.addon.execute(
    { ...encode(graph.blocks, width), ...memory, groups, groupItems, width, banks, budget },
    onProgress,
    (object, page) => memory.objects[object].lazy!.fill(page),
  );
  const lost = tallies.faults.find(({ kind }) => kind === 'unreachable');
  if (lost)
    throw Object.assign(new Refusal('it runs into code that is unreachable'), {
      line: graph.blocks[lost.places[0]].line,
    });
  return {
    width,
    banks,
    lines: countLines(graph, tallies),
    accesses: listAccesses(graph, objects.all, tallies),
    slowMath: listSlowMath(graph, tallies),
    faults: faultFindings(tallies.faults, graph, objects.all, step),
    groupsExecuted: tallies.groupsExecuted,
    groupsRaceChecked: tallies.groupsRaceChecked,
  };
}
