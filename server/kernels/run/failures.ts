// Words for the ways in which a launch can be too large, or end its runner.
import { constants } from 'node:buffer';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { KernelDevice, KernelFacts } from '../../../shared/kernels/device.ts';
import { product, sumOf } from '../../../shared/base/numbers.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { ChildExitError } from '../../system/process/child.ts';
import type { Step } from '../arguments/bind.ts';
import type { BufferPlan } from '../arguments/buffers.ts';
import { fieldError } from '../problem.ts';
import { GUARD_BYTES, outOfBounds } from '../runner/guards.ts';

const bytesOf = ({ count, type }: BufferPlan): number => count * type.size;

export function checkBuffersFit(buffers: BufferPlan[], device: KernelDevice): void {
  const largest = Math.min(device.maxBufferBytes, constants.MAX_LENGTH) - 2 * GUARD_BYTES;
  const tooLarge = buffers.find((buffer) => bytesOf(buffer) > largest);
  if (tooLarge) {
    const message = `The buffer ${tooLarge.name} is too large: it takes ${formatBytes(bytesOf(tooLarge))}, and the limit on this device is ${formatBytes(largest)}.`;
    throw fieldError(`args.${tooLarge.name}`, message);
  }
  const total = sumOf(buffers, bytesOf);
  if (total > device.memoryBytes) {
    throw fieldError(
      'args',
      `The buffers are too large: they take ${formatBytes(total)}, and the device has ${formatBytes(device.memoryBytes)}.`,
    );
  }
}

/** Of the kernel's __local arrays and arguments together. */
export function localBytesOf({ args }: Step, facts: KernelFacts): number {
  return (facts.localBytes ?? 0) + sumOf(args, (argument) => ('localBytes' in argument ? argument.localBytes : 0));
}

export function checkKernelFits(step: Step, facts: KernelFacts, device: KernelDevice): void {
  const localBytes = localBytesOf(step, facts);
  if (localBytes > device.localMemoryBytes) {
    const message = `${step.kernel} needs ${formatBytes(localBytes)} of local memory, and a work-group on this device has ${formatBytes(device.localMemoryBytes)}.`;
    throw fieldError('args', message);
  }
  if (product(step.local) > (facts.maxGroupSize ?? Infinity)) {
    throw fieldError(
      'local',
      `The local size ${step.local.join()} is too large: as compiled, ${step.kernel} allows ${facts.maxGroupSize} work-items.`,
    );
  }
}

const OUT_OF_BOUNDS =
  'The usual cause is an access out of bounds: check the buffers’ sizes. `zescope mix` finds the line.';

/** `subject` names the kernel, and says whether it had probes. */
export function launchFailure(error: unknown, subject: string, buffers: BufferPlan[], timeoutSeconds: number): unknown {
  if (!(error instanceof ChildExitError)) {
    const isFault = /(clWaitForEvents|clFinish|zeCommandQueueSynchronize) failed/.test(messageOf(error));
    return isFault
      ? new ZescopeError('environment', `${subject} failed on the device (${messageOf(error)}).`, {
          fix: OUT_OF_BOUNDS,
        })
      : error;
  }
  const { timedOut, signal, description, output } = error.exit;
  if (timedOut) {
    const fix = 'If it is slow and not stuck, allow it longer with --timeout.';
    return new ZescopeError(
      'environment',
      `${subject} did not finish within its deadline of ${timeoutSeconds} s, and was stopped.`,
      { fix },
    );
  }
  const [, name, offset] = /^zescope-fault (\S+) (-?\d+)$/m.exec(output) ?? [];
  const buffer = buffers.find((candidate) => candidate.name === name);
  if (buffer) return outOfBounds(buffer, Number(offset) - GUARD_BYTES, `crashed (${signal}) on reading or writing`);
  const fix =
    signal === 'SIGKILL'
      ? 'The machine may have run out of memory.'
      : signal === 'SIGSEGV' || signal === 'SIGBUS'
        ? OUT_OF_BOUNDS
        : output.slice(-500).trim();
  return new ZescopeError('environment', `${subject} ${description}. Only this job was lost.`, {
    fix: fix || undefined,
  });
}

export function withLikelyCause(error: unknown, cause?: string): unknown {
  if (!cause || !(error instanceof ZescopeError) || error.kind === 'cancelled') return error;
  const fix = [cause, error.fix].filter(Boolean).join('\n');
  return new ZescopeError(error.kind, error.message, { fix, details: error.details });
}
