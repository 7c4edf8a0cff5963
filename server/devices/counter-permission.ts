import { readFileSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../../shared/base/errors.ts';
import type { Missing } from '../../shared/model/reading.ts';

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
