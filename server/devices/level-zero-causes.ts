// The driver says little about why it refuses. These work out the cause, and what would fix it.
import { readFileSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt, messageOf } from '../../shared/base/errors.ts';
import type { Missing } from '../../shared/model/reading.ts';
import { levelZeroFailure } from './level-zero-error.ts';
import { installAdvice } from '../system/advice.js';
import type { Need } from '../system/packages.js';

/** What Intel's driver needs for counters, and what brings each. */
export const METRIC_LIBRARIES: Record<string, Need> = {
  'libigdmd.so.1': 'metricsDiscovery',
  'libigdml.so.1': 'metricsLibrary',
};

const PARANOID_SETTINGS = new Map([
  ['i915', 'dev.i915.perf_stream_paranoid'],
  ['xe', 'dev.xe.observation_paranoid'],
]);

/** Either of CAP_SYS_ADMIN and CAP_PERFMON, as bits of a capability set. */
const MONITORING_CAPABILITIES = (1n << 21n) | (1n << 38n);
/** Only the first user namespace maps every id, and the kernel honours capabilities only there. */
const FIRST_NAMESPACE_MAP = /^\s*0\s+0\s+4294967295\s*$/;

/** Being root is not what counts: in a container, root usually lacks these. */
function mayMonitor(root: string): boolean {
  const own = (file: string): string => readFileSync(path.join(root, 'proc/self', file), 'utf8');
  const effective = attempt(() => BigInt(`0x${/^CapEff:\s*(\w+)/m.exec(own('status'))?.[1]}`)) ?? 0n;
  return (
    (effective & MONITORING_CAPABILITIES) !== 0n && (attempt(() => FIRST_NAMESPACE_MAP.test(own('uid_map'))) ?? true)
  );
}

/** The settings that forbid counters. Both kernel drivers may be loaded, so only those that run a GPU count. */
function forbiddingSettings(root: string): string[] {
  if (mayMonitor(root)) return [];
  const drm = path.join(root, 'sys/class/drm');
  const drivers = (attempt(() => readdirSync(drm)) ?? []).map(
    (node) => attempt(() => path.basename(realpathSync(path.join(drm, node, 'device/driver')))) ?? '',
  );
  const isOn = (setting: string): boolean =>
    attempt(() => readFileSync(path.join(root, 'proc/sys', ...setting.split('.')), 'utf8').trim() !== '0') ?? false;
  return [...new Set(drivers)].flatMap((driver) => PARANOID_SETTINGS.get(driver) ?? []).filter(isOn);
}

/** The kernel's refusal of counters to this user, if it is set to refuse them. `root` is where /proc and /sys are. */
export function permissionProblem(root = '/'): Missing | undefined {
  const settings = forbiddingSettings(root);
  if (settings.length === 0) return undefined;
  return {
    reason: 'denied',
    message: `The kernel keeps the counters from programs that lack CAP_PERFMON, because ${settings.join(' and ')} is not 0.`,
    fix: `Run \`sudo sysctl ${settings.map((setting) => `${setting}=0`).join(' ')}\`, on the host if this is a container.`,
  };
}

/** Why a streamer did not open. */
export function openProblem(error: unknown, root = '/'): Missing {
  const said = messageOf(error).replace(/\.$/, '');
  const failed = (cause: string, fix?: string): Missing => ({ reason: 'failed', message: `${cause} (${said}).`, fix });
  switch (levelZeroFailure(error)?.result) {
    case 'HANDLE_OBJECT_IN_USE':
    case 'NOT_AVAILABLE':
      return failed('Another program is using the counters', 'Stop the other profiler, or the other zescope.');
    case 'DEVICE_LOST':
      return failed('The device was lost');
    case 'INSUFFICIENT_PERMISSIONS':
    case 'UNKNOWN': {
      const forbidden = permissionProblem(root);
      if (forbidden) return { ...forbidden, message: `${forbidden.message} ${said}.` };
      return failed(
        'The kernel refused the stream: another profiler may have the counters, or the period may be too short',
        'Stop any other profiler or zescope, or ask for a longer period.',
      );
    }
    default:
      return { reason: 'failed', message: `${said}.` };
  }
}

/** Why a device lists no metric groups. `said` is the driver's own answer. */
export function catalogueProblem(said: string, missingLibraries: string[]): Missing {
  if (missingLibraries.length > 0) {
    return {
      reason: 'unsupported',
      message: `The driver cannot load ${missingLibraries.join(' or ')} (${said}).`,
      fix: installAdvice(...missingLibraries.map((name) => METRIC_LIBRARIES[name])),
    };
  }
  return {
    reason: 'unsupported',
    message: `The driver has no counters for it (${said}).`,
    fix: `Update ${Object.keys(METRIC_LIBRARIES).join(' and ')} to match the driver, or hide any GPU that they do not know with ZE_AFFINITY_MASK.`,
  };
}
