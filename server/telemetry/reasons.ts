import type { Missing, Reading } from '../../shared/model/reading.ts';
import type { DriverFailure } from '../devices/driver-failure.ts';
import type { Raw, RawKind, Why } from './raw.ts';

export const RESET_FIX =
  'End the programs that use it, then unbind and bind its kernel driver, or reboot. `sudo dmesg` says what happened.';

/** The codes that native/polling and its users give. */
const codes: Record<string, Missing> = {
  unknown: { reason: 'unsupported', message: 'The driver does not report it.' },
  pending: { reason: 'not-sampled', message: 'It has not been sampled yet.' },
  backwards: { reason: 'dropped', message: "The driver's counter stepped back or its clock stood still." },
  'host-memory': {
    reason: 'unsupported',
    message: "An integrated GPU reports the host's memory, and not its own share.",
  },
  'hidden-use': {
    reason: 'denied',
    message: 'This kernel tells how much GPU memory is in use only to those with CAP_PERFMON.',
    fix: 'Run zescope as root, or with that capability: `AmbientCapabilities=CAP_PERFMON` under systemd, `--cap-add PERFMON` in a container.',
  },
  wedged: {
    reason: 'failed',
    message: 'The GPU is wedged: its kernel driver has given up resetting it.',
    fix: RESET_FIX,
  },
  gone: {
    reason: 'failed',
    message: 'The GPU is gone: it was unplugged, or its kernel driver was unbound.',
    fix: 'Plug it in or bind its driver again, or reboot.',
  },
};

export const pending: Reading<never> = { missing: codes.pending };

const ROOT_FIX = 'Run zescope as root.';
const PERF_FIX = 'Run zescope with CAP_PERFMON, or set `sudo sysctl kernel.perf_event_paranoid=0`.';
/** Intel's driver reads these through perf events. */
const perfKinds: RawKind[] = ['engine', 'errors'];

/** Unlike perf events, which drivers before May 2026 left to the kernel to grant. */
const ENGINES_FIX = 'Run zescope as root. This driver lists engines for nobody else, whatever their capabilities.';

/** Before the names of the files that the driver could not open. */
const LOCKED = 'locked:';

function denialFix(call: string, kind?: RawKind): string {
  if (call === 'zesDeviceEnumEngineGroups' && process.geteuid?.() !== 0) return ENGINES_FIX;
  return kind && perfKinds.includes(kind) && call.startsWith('zes') ? PERF_FIX : ROOT_FIX;
}

const resultOf = ({ code }: DriverFailure): string => code.replace(/^(ZE_RESULT|NVML)_ERROR_/, '');

export function meansLost(why: Why): boolean {
  if (typeof why === 'string') return why === 'wedged' || why === 'gone';
  return ['DEVICE_LOST', 'DEVICE_REQUIRES_RESET', 'GPU_IS_LOST', 'RESET_REQUIRED'].includes(resultOf(why));
}

function explainCode(code: string): Missing {
  if (Object.hasOwn(codes, code)) return codes[code];
  if (!code.startsWith(LOCKED)) return { reason: 'failed', message: `It could not be read (${code}).` };
  return {
    reason: 'denied',
    message: "The driver reads it from the card's telemetry files, which this user may not read.",
    fix: `Run zescope as root, or open them until the next boot with \`sudo chmod o+r${code.slice(LOCKED.length)}\`.`,
  };
}

export function explainMissing(why: Why, kind?: RawKind): Missing {
  if (typeof why === 'string') return explainCode(why);
  const said = `${why.call} failed: ${why.code}`;
  if (meansLost(why)) return { reason: 'failed', message: `The device is lost (${said}).`, fix: RESET_FIX };
  switch (resultOf(why)) {
    case 'INSUFFICIENT_PERMISSIONS':
    case 'NO_PERMISSION':
      return { reason: 'denied', message: `Permission was denied (${said}).`, fix: denialFix(why.call, kind) };
    // A loader answers UNINITIALIZED for a call that its driver lacks.
    case 'UNINITIALIZED':
    case 'UNSUPPORTED_FEATURE':
    case 'NOT_AVAILABLE':
    case 'DEPENDENCY_UNAVAILABLE':
    case 'NOT_SUPPORTED':
    case 'FUNCTION_NOT_FOUND':
      return { reason: 'unsupported', message: `This device or driver does not offer it (${said}).` };
    case 'HANDLE_OBJECT_IN_USE':
    case 'IN_USE':
      return { reason: 'failed', message: `Another program is using it (${said}).` };
    default:
      return { reason: 'failed', message: `The driver could not read it (${said}).` };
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

export function isMissing(raw: unknown): raw is { missing: Why } {
  return typeof raw === 'object' && raw !== null && 'missing' in raw;
}

export function readingOf<Value>(raw: Raw<Value>, kind?: RawKind): Reading<Value> {
  // JSON has no NaN, so a driver's arrives as null.
  if (raw === null) return { missing: codes.unknown };
  return isMissing(raw) ? { missing: explainMissing(raw.missing, kind) } : { value: raw };
}
