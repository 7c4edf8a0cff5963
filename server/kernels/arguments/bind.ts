// Joins a launch to its kernels' signatures, giving numbers and bytes that any device can take.
import { closest } from 'fastest-levenshtein';
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import type { Sampler } from '../../../shared/kernels/image.ts';
import type { Launch, LaunchStep } from '../../../shared/kernels/launch.ts';
import type { Parameter, Signature } from '../../../shared/kernels/signature.ts';
import { badInput, fieldError, inField } from '../problem.ts';
import { planBuffer, type BufferPlan } from './buffers.ts';
import { evaluateCount, expandMacro, scopeOf, type Scope } from './expression.ts';
import { planGeometry, sizeExpressions, type Geometry } from './geometry.ts';
import { checkImageSuits, planImage, readSampler } from './images.ts';
import { planTiming, type TimingPlan } from './timing.ts';
import { encodeValue, wantedFor } from './values.ts';

export type Argument = { value: Uint8Array } | { buffer: string } | { localBytes: number } | { sampler: Sampler };

export interface Step extends Geometry {
  kernel: string;
  args: Argument[];
}

export interface BoundLaunch {
  setup: Step[];
  main: Step;
  buffers: BufferPlan[];
  expected: BufferPlan[];
  timing?: TimingPlan;
}

interface Surroundings {
  /** The source's macros, which expressions may name as they do the launch's defines. */
  macros?: Record<string, string>;
  device?: KernelDevice;
}

/** A step with its kernel, and the main launch's arguments standing in for those that it leaves out. */
interface Resolved {
  step: LaunchStep;
  kernel: Signature;
  scope: Scope;
  given: (name: string) => unknown;
}

const REFERENCE = /^\s*buffer\(\s*(\w+)\s*\)\s*$/;
const referenceIn = (value: unknown): string | undefined =>
  typeof value === 'string' ? REFERENCE.exec(value)?.[1] : undefined;
const holdsMemory = ({ kind }: Parameter): boolean => kind === 'buffer' || kind === 'image';
const PLACEHOLDERS = {
  value: 'VALUE',
  buffer: 'COUNT',
  local: 'COUNT',
  image: 'SIZES',
  sampler: 'nearest',
  unsupported: '',
};
const isGiven = (args: LaunchStep['args'], name: string): boolean => Object.hasOwn(args, name) && args[name] !== '';

/** SYCL's kernels have mangled names, so one is also found by its class's name at the end, or by any part of its own. */
function kernelsNamed<Kernel extends { name: string }>(kernels: Kernel[], wanted: string): Kernel[] {
  const mangled = kernels.filter(({ name }) => name.startsWith('_Z'));
  const matches = [
    kernels.filter(({ name }) => name === wanted),
    mangled.filter(({ name }) => name.endsWith(`${wanted.length}${wanted}`)),
    mangled.filter(({ name }) => name.includes(wanted)),
  ];
  return matches.find(({ length }) => length > 0) ?? [];
}

export function findKernel<Kernel extends { name: string }>(kernels: Kernel[], name?: string): Kernel {
  const found = name ? kernelsNamed(kernels, name) : kernels;
  if (found.length === 1) return found[0];
  const problem = name
    ? `There is no ${found.length > 1 ? 'single ' : ''}kernel "${name}".`
    : 'The source has several kernels, and the launch names none.';
  throw fieldError('kernel', `${problem} Its kernels are: ${kernels.map((kernel) => kernel.name).join(', ')}.`);
}

function resolve(step: LaunchStep, launch: Launch, kernels: Signature[], macros: Record<string, string>): Resolved {
  const kernel = findKernel(kernels, step.kernel);
  const names = kernel.parameters.map(({ name }) => name);
  const unknown = Object.keys(step.args).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const fix = names.length > 0 ? `Did you mean ${closest(unknown, names)}? It has ${names.join(', ')}.` : undefined;
    throw fieldError(`args.${unknown}`, `${kernel.name} has no parameter "${unknown}".`, fix);
  }
  const given = (name: string): unknown => [step.args, launch.args].find((args) => isGiven(args, name))?.[name];
  const definitions: Parameters<typeof scopeOf>[0] = new Map();
  for (const range of ['global', 'local'] as const) {
    const texts = step[range] ? sizeExpressions(step[range]) : [];
    texts.forEach((text, axis) => definitions.set(`${range}${axis}`, { text: () => text, wanted: 'integer' }));
  }
  const defined = new Map(Object.entries({ ...launch.defines, ...macros }).map(([name, text]) => [name, String(text)]));
  for (const [name, text] of defined) {
    if (text !== name) definitions.set(name, { text: () => expandMacro(name, defined), wanted: 'integer' });
  }
  for (const { name, kind, type } of [...findKernel(kernels, launch.kernel).parameters, ...kernel.parameters]) {
    if (kind !== 'value' || type.kind !== 'scalar' || given(name) === undefined) continue;
    definitions.set(name, { text: () => `${given(name) as string}`, wanted: wantedFor(type.scalar) });
  }
  return { step, kernel, scope: scopeOf(definitions), given };
}

function checkParameters({ kernel, given }: Resolved, shared: Set<string>): void {
  const unsupported = kernel.parameters.find(({ kind }) => kind === 'unsupported');
  if (unsupported) {
    const message = `${kernel.name} takes ${unsupported.declared} ${unsupported.name}, and zescope cannot pass pipes, queues, or images other than image1d_t, image2d_t and image3d_t.`;
    throw fieldError(`args.${unsupported.name}`, message);
  }
  const missing = kernel.parameters.filter(
    (one) => given(one.name) === undefined && !(holdsMemory(one) && shared.has(one.name)),
  );
  if (missing.length === 0) return;
  const list = missing.map(({ name, declared }) => `${name} (${declared})`).join(', ');
  const form = ({ name, kind }: Parameter): string => `--arg ${name}=${PLACEHOLDERS[kind]}`;
  throw fieldError(
    `args.${missing[0].name}`,
    `${kernel.name} is missing an argument for ${list}.`,
    `Give ${missing.map(form).join(' ')}`,
  );
}

/** The buffers that a step makes, as opposed to those that it takes from another. */
function ownBuffers({ step, kernel }: Resolved): Parameter[] {
  return kernel.parameters.filter(
    (one) => holdsMemory(one) && isGiven(step.args, one.name) && !referenceIn(step.args[one.name]),
  );
}

const inArgument = <Result>(name: string, work: () => Result): Result =>
  inField(`args.${name}`, `The argument ${name}`, work);

function planBuffers(steps: Resolved[], launch: Launch): BufferPlan[] {
  const plans = new Map<string, BufferPlan>();
  for (const resolved of steps) {
    for (const parameter of ownBuffers(resolved)) {
      const { name, type, image } = parameter;
      inArgument(name, () => {
        const first = steps.find((other) => ownBuffers(other).some((one) => one.name === name))!;
        if (first.given(name) !== resolved.given(name)) {
          throw badInput('two launches give it different values, and buffers are shared by name.', 'Give it once.');
        }
        if (plans.has(name)) return;
        const [given, context] = [resolved.given(name), { scope: resolved.scope, launch }];
        plans.set(name, image ? planImage(parameter, given, context) : planBuffer(name, given, type, context));
      });
    }
  }
  return [...plans.values()];
}

function bindStep({ step, kernel, scope, given }: Resolved, buffers: Set<string>, device?: KernelDevice): Step {
  const args = kernel.parameters.map(({ name, kind, type }) =>
    inArgument(name, (): Argument => {
      if (kind === 'value') return { value: encodeValue(given(name), type, scope) };
      if (kind === 'sampler') return { sampler: readSampler(given(name)) };
      if (kind === 'local') return { localBytes: evaluateCount(`${given(name) as string}`, scope) * type.size };
      const buffer = referenceIn(given(name)) ?? name;
      if (!buffers.has(buffer)) throw badInput(`there is no buffer "${buffer}".`);
      return { buffer };
    }),
  );
  return { kernel: kernel.name, args, ...planGeometry(step, kernel, scope, device) };
}

/** A parameter may take what another has made. */
function checkShared({ kernel, given }: Resolved, buffers: BufferPlan[]): void {
  for (const parameter of kernel.parameters.filter(holdsMemory)) {
    inArgument(parameter.name, () => {
      const { name, image } = buffers.find(
        (plan) => plan.name === (referenceIn(given(parameter.name)) ?? parameter.name),
      )!;
      if (!image !== !parameter.image)
        throw badInput(`${name} is ${image ? 'an image, and not a buffer' : 'a buffer, and not an image'}.`);
      if (image) checkImageSuits(image, parameter);
    });
  }
}

function planExpected(launch: Launch, buffers: BufferPlan[], scope: Scope): BufferPlan[] {
  return Object.entries(launch.expected).map(([name, given]) =>
    inField(`expected.${name}`, `The expected ${name}`, () => {
      const buffer = buffers.find((candidate) => candidate.name === name);
      if (!buffer) throw badInput('there is no such buffer.');
      const plan = planBuffer(name, given, buffer.type, { scope, launch });
      if (plan.count !== buffer.count)
        throw badInput(`it has ${plan.count} elements, and the buffer has ${buffer.count}.`);
      return plan;
    }),
  );
}

export function bindLaunch(
  launch: Launch,
  kernels: Signature[],
  { macros = {}, device }: Surroundings = {},
): BoundLaunch {
  const steps = [launch, ...launch.setup].map((step) => resolve(step, launch, kernels, macros));
  const names = new Set(steps.flatMap(ownBuffers).map(({ name }) => name));
  for (const step of steps) checkParameters(step, names);
  // Steps come first, so that a bad scalar is blamed before the counts that name it.
  const [main, ...setup] = steps.map((step) => bindStep(step, names, device));
  const buffers = planBuffers(steps, launch);
  for (const step of steps) checkShared(step, buffers);
  const { suggestedTiming } = steps[0].kernel;
  // A struct with a start and an end leaves no doubt. A plain buffer's layout is only suggested.
  const timing = launch.timing || (suggestedTiming?.includes(':') ? undefined : suggestedTiming);
  return {
    setup,
    main,
    buffers,
    expected: planExpected(launch, buffers, steps[0].scope),
    timing:
      timing === undefined ? undefined : inField('timing', 'The timing buffer', () => planTiming(timing, buffers)),
  };
}
