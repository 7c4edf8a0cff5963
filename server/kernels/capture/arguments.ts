// Names a captured launch's arguments after the kernel's parameters.
import { imageText, samplerText, type ImageShape } from '../../../shared/kernels/image.ts';
import type { ArgumentValue, Launch } from '../../../shared/kernels/launch.ts';
import type { Parameter } from '../../../shared/kernels/signature.ts';
import { viewOf } from '../arguments/scalars.ts';
import { badInput } from '../problem.ts';
import { formatOf, samplerOf } from '../runner/opencl/images.ts';
import type { SpooledBuffer, SpooledLaunch } from './spool.ts';
import { decodeValue } from './values.ts';

/** A file of the spool that goes beside the launch file. */
export interface DataFile {
  name: string;
  from: string;
  /** Rounded up to whole elements. */
  bytes: number;
}

export interface CapturedArguments extends Pick<Launch, 'args' | 'expected'> {
  files: DataFile[];
  notes: string[];
}

type Given = SpooledLaunch['arguments'][number];

const isNull = (given: Given): boolean => given !== null && !given.value.some(Boolean);

const overlap = (a: SpooledBuffer, b: SpooledBuffer): boolean =>
  a.whole === b.whole && a.offset < b.offset + b.size && b.offset < a.offset + a.size;

function argumentFor({ name, kind, type, declared }: Parameter, given: Given): ArgumentValue {
  if (kind === 'unsupported') {
    throw badInput(
      `It takes ${declared} ${name}. Pipes, queues, and images of layers, depths or buffers cannot be captured.`,
    );
  }
  if (!given) throw badInput(`${name} was set through an extension, as pointers to unified shared memory are.`);
  if (kind === 'sampler' && given.sampler.length > 0) return samplerText(samplerOf(given.sampler));
  if (kind === 'image' || kind === 'sampler') {
    throw badInput(`${name} was made through an extension. An image shared with a graphics API cannot be captured.`);
  }
  if (kind === 'local') return Math.ceil(given.size / type.size);
  if (kind === 'buffer') {
    if (isNull(given)) return 1;
    throw badInput(`${name} is not an ordinary buffer. One shared with a graphics API cannot be captured.`);
  }
  if (given.value.length === type.size) return decodeValue(viewOf(given.value), type);
  throw badInput(`${name} was given ${given.value.length} bytes, and a ${declared} has ${type.size}.`);
}

function imageOf({ name, image }: Parameter, { region, format: [order, type] }: SpooledBuffer): ImageShape {
  const format = formatOf(order, type);
  if (format) return { sizes: region.slice(0, image!.dimensions), ...format };
  const numbers = [order, type].map((number) => `0x${number.toString(16)}`).join(' and ');
  throw badInput(
    `The image ${name} has a format that a launch cannot name: its channel order and type are ${numbers}.`,
  );
}

/** A replay gives each buffer its own memory, which is the same only while the shared bytes are just read. */
function checkOverlaps(owners: Map<SpooledBuffer, string>): void {
  for (const [buffer, name] of owners) {
    for (const [other, otherName] of owners) {
      if (buffer === other || !overlap(buffer, other) || !buffer.after || !other.after) continue;
      throw badInput(`${name} and ${otherName} are overlapping parts of one buffer, and the kernel writes to them.`);
    }
  }
}

/** The names of the data files start with `stem`. */
export function capturedArguments(launch: SpooledLaunch, parameters: Parameter[], stem: string): CapturedArguments {
  if (parameters.length !== launch.arguments.length) {
    throw badInput(`It took ${launch.arguments.length} arguments, and its source has ${parameters.length}.`);
  }
  const captured: CapturedArguments = { args: {}, expected: {}, files: [], notes: [] };
  const owners = new Map<SpooledBuffer, string>();

  function addBuffer(parameter: Parameter, buffer: SpooledBuffer): string {
    const { name, type, readOnly } = parameter;
    const addFile = (suffix: string, from: string): string => {
      const file = `${stem}.${name}${suffix}`;
      captured.files.push({ name: file, from, bytes: Math.ceil(buffer.size / type.size) * type.size });
      return `@${file}`;
    };
    owners.set(buffer, name);
    const input = addFile('.bin', buffer.before);
    if (buffer.after) captured.expected[name] = addFile('.expected.bin', buffer.after);
    else if (!readOnly) captured.expected[name] = input;
    return parameter.image ? `${imageText(imageOf(parameter, buffer))}:${input}` : input;
  }

  parameters.forEach((parameter, at) => {
    const { name, kind } = parameter;
    const given = launch.arguments[at];
    const buffer =
      (kind === 'buffer' || kind === 'image') && typeof given?.buffer === 'number'
        ? launch.buffers[given.buffer]
        : undefined;
    if (!buffer) captured.args[name] = argumentFor(parameter, given);
    else captured.args[name] = owners.has(buffer) ? `buffer(${owners.get(buffer)})` : addBuffer(parameter, buffer);
    if (kind === 'buffer' && isNull(given))
      captured.notes.push(`${name} was a null pointer, and is replayed as a buffer of one element.`);
  });
  checkOverlaps(owners);
  return captured;
}
