import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Backend } from './backend.ts';
import { prlimitOptions, sandboxLimits } from './limits.ts';
import { isWithin, realName } from './view.ts';

/** The rest of /proc has other processes' command lines. */
const PROC = ['self', 'sys', 'driver', 'cpuinfo', 'meminfo', 'stat', 'devices', 'modules', 'version'];
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom'];

/** A rule can only allow, so a folder that holds the hidden one is given as the rest of its entries. */
function without(hidden: string, file: string): string[] {
  if (!isWithin(hidden, file)) return [file];
  if (hidden === file) return [];
  // A rule for a link would open what it points to.
  const entries = readdirSync(file, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
  return entries.flatMap(({ name }) => without(hidden, path.join(file, name)));
}

/** With no user namespace, the kernel's limit counts all of the user's threads. The watchdog counts the job's. */
function taskLimit(): number {
  const onMachine = Number(/\/(\d+)/.exec(readFileSync('/proc/loadavg', 'utf8'))?.[1]);
  return 2 * onMachine + sandboxLimits.tasks;
}

/** Landlock for files and seccomp for the rest, through the program of native/sandbox. */
export function landlock(program: string, prlimit: string): Backend {
  const confine: Backend['confine'] = ({ view, dataDir, folder, cache = folder }) => {
    const data = realName(dataDir);
    const readable = [
      ...[...view.system, ...view.extra].flatMap((file) => without(data, realName(file))),
      ...view.sysfs,
      ...PROC.map((name) => `/proc/${name}`),
    ];
    const writable = [folder, cache, ...view.nodes, ...view.simulated, ...DEVICES.map((name) => `/dev/${name}`)];
    const prefix = [
      ...[prlimit, ...prlimitOptions(taskLimit()), program],
      ...readable.flatMap((file) => ['--read', file]),
      ...writable.flatMap((file) => ['--write', file]),
      '--',
    ];
    return { prefix, home: cache };
  };
  return { name: 'Landlock', confine };
}
