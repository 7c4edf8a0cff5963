import type { Missing, Reading } from '../../shared/model/reading.ts';
import type { RawKind, Raw } from './raw.ts';

/** The codes that native/polling and its users give. */
const codes: Record<string, Missing> = {
  unknown: { reason: 'unsupported', message: 'The driver does not report it.' },
  pending: { reason: 'not-sampled', message: 'It has not been sampled yet.' },
  backwards: { reason: 'dropped', message: "The driver's counter wrapped or its clock stood still." },
  'host-memory': {
    reason: 'unsupported',
    message: "An integrated GPU reports the host's memory, and not its own share.",
  },
  wedged: {
    reason: 'failed',
    message: 'The driver reports that the GPU is wedged.',
    fix: 'Reset the GPU, or reboot.',
  },
};

export const pending: Reading<never> = { missing: codes.pending };

const ROOT_FIX = 'Run zescope as root.';
const PERF_FIX = 'Run zescope with CAP_PERFMON, or set `sudo sysctl kernel.perf_event_paranoid=0`.';
/** Intel's driver reads these through perf events. */
const perfKinds: RawKind[] = ['engine', 'errors'];

const resultOf = (error: string): string => /(?:ZE_RESULT|NVML)_ERROR_(\w+)/.exec(error)?.[1] ?? '';

export function meansLost(why: string): boolean {
  return why === 'wedged' || /^(DEVICE_LOST|DEVICE_REQUIRES_RESET|GPU_IS_LOST|RESET_REQUIRED)$/.test(resultOf(why));
}

/** Turns a code or a failed call's error into a reason for users. */
export function explainMissing(why: string, kind?: RawKind): Missing {
  if (Object.hasOwn(codes, why)) return codes[why];
  if (meansLost(why)) return { reason: 'failed', message: `The device is lost (${why}).`, fix: codes.wedged.fix };
  switch (resultOf(why)) {
    case 'INSUFFICIENT_PERMISSIONS':
    case 'NO_PERMISSION': {
      const throughPerf = kind && perfKinds.includes(kind) && why.startsWith('zes');
      return { reason: 'denied', message: `Permission was denied (${why}).`, fix: throughPerf ? PERF_FIX : ROOT_FIX };
    }
    // A loader answers UNINITIALIZED for a call that its driver lacks.
    case 'UNINITIALIZED':
    case 'UNSUPPORTED_FEATURE':
    case 'NOT_AVAILABLE':
    case 'DEPENDENCY_UNAVAILABLE':
    case 'NOT_SUPPORTED':
    case 'FUNCTION_NOT_FOUND':
      return { reason: 'unsupported', message: `This device or driver does not offer it (${why}).` };
    case 'HANDLE_OBJECT_IN_USE':
    case 'IN_USE':
      return { reason: 'failed', message: `Another program is using it (${why}).` };
    default:
      return { reason: 'failed', message: `The driver could not read it (${why}).` };
  }
}

/** Why a card lists no sensor of a kind. The driver leaves out thermometers and engines that it may not open. */
export function explainEmptyList(kind: RawKind): Missing {
  if (kind !== 'temperature' && kind !== 'engine') return { reason: 'unsupported', message: 'The driver lists none.' };
  return {
    reason: 'unsupported',
    message: 'The driver lists none. It also leaves out those that this user may not read.',
    fix: kind === 'engine' ? PERF_FIX : 'If this GPU has any, run zescope as root.',
  };
}

export function isMissing(raw: unknown): raw is { missing: string } {
  return typeof raw === 'object' && raw !== null && 'missing' in raw;
}

export function readingOf<Value>(raw: Raw<Value>, kind?: RawKind): Reading<Value> {
  // JSON has no NaN, so a driver's arrives as null.
  if (raw === null) return { missing: codes.unknown };
  return isMissing(raw) ? { missing: explainMissing(raw.missing, kind) } : { value: raw };
}
