// A first guess at a launch from a kernel's signature: small, and with buffers that cover the NDRange.
import type { Layout, Parameter, Signature } from '../../../../shared/kernels/signature.ts';
import type { Content } from './content.ts';

/** Work-items along each dimension, for one, two and three dimensions. */
const EXTENTS = [65_536, 256, 32];
const LOCAL_ELEMENTS = 256;
const SIZE_NAME = /^(n[xyz]?|m|k|w|h|ld[abc])$|size|count|len|width|height|depth|rows|cols|dim|num|elem|stride|pitch/i;

function isFloat(type: Layout): boolean {
  return 'scalar' in type && ['half', 'float', 'double'].includes(type.scalar);
}

function isSize({ kind, type, name }: Parameter): boolean {
  return kind === 'value' && type.kind === 'scalar' && !isFloat(type) && type.size >= 4 && SIZE_NAME.test(name);
}

function onesOf(type: Layout): unknown {
  if (type.kind === 'scalar') return 1;
  if (type.kind === 'struct')
    return Object.fromEntries(type.members.map((member) => [member.name, onesOf(member.type)]));
  return Array.from({ length: type.length }, () => (type.kind === 'array' ? onesOf(type.element) : 1));
}

/** The NDRange before rounding up, as expressions. */
function extentsOf({ parameters, dimensions }: Signature): string[] {
  const names = parameters.filter(isSize).map(({ name }) => name);
  return Array.from({ length: dimensions }, (_, axis) => names[axis] ?? names[0] ?? String(EXTENTS[dimensions - 1]));
}

function defaultArgument(parameter: Parameter, signature: Signature): string {
  const { name, kind, type, readOnly } = parameter;
  if (kind === 'value')
    return isSize(parameter) ? String(EXTENTS[signature.dimensions - 1]) : JSON.stringify(onesOf(type));
  if (kind === 'local') return String(signature.requiredLocal?.reduce((a, b) => a * b) ?? LOCAL_ELEMENTS);
  if (kind === 'sampler') return 'nearest,clamp_to_edge';
  if (parameter.image) {
    const sizes = extentsOf({ ...signature, dimensions: parameter.image.dimensions }).join();
    return readOnly
      ? `${sizes}:${(parameter.image.pixels ?? 'float') === 'float' ? 'random' : 'random(0,100)'}`
      : sizes;
  }
  const count = extentsOf(signature).join('*');
  if (signature.suggestedTiming === `${name}:start,end`) return `2*${count}`;
  // Integers are often indices, for which only zero is sure to be safe.
  return readOnly && isFloat(type) ? `${count}:random` : count;
}

/** The parts of a launch that mean nothing to another kernel. */
export function formOf({
  global,
  local,
  args,
  timing,
  setup,
  expected,
  title,
  description,
}: Content): Partial<Content> {
  return { global, local, args, timing, setup, expected, title, description };
}

/** Renaming a kernel, or changing its parameters, leaves it the same kernel. Doing both does not. */
export function isAnotherKernel(a: Signature, b: Signature): boolean {
  const names = ({ parameters }: Signature): string => parameters.map(({ name }) => name).join();
  return a.name !== b.name && names(a) !== names(b);
}

/** Fills in whatever the user has not. Returns nothing for what is already there. */
export function defaultsFor(signature: Signature, content: Content): Partial<Content> {
  const { parameters, requiredLocal, dimensions, suggestedTiming } = signature;
  const absent = parameters.filter(({ name, kind }) => kind !== 'unsupported' && !Object.hasOwn(content.args, name));
  const args = Object.fromEntries(absent.map((parameter) => [parameter.name, defaultArgument(parameter, signature)]));
  const filled: Partial<Content> = absent.length > 0 ? { args: { ...content.args, ...args } } : {};
  if (content.global !== '') return filled;

  const local = requiredLocal?.slice(0, dimensions);
  const global = extentsOf(signature).map((extent, axis) => (local ? `roundup(${extent},${local[axis]})` : extent));
  return {
    ...filled,
    global: global.join(','),
    local: content.local ?? local?.join(','),
    timing: content.timing ?? suggestedTiming,
  };
}
