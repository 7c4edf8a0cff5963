import { readFileSync, readdirSync } from 'node:fs';
import { errorCode } from '../../shared/base/errors.ts';
import { sum } from '../../shared/base/numbers.ts';

/** A process or thread can end between being listed and being read. */
function unlessGone<Value>(read: () => Value, gone: Value): Value {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(errorCode(error))) return gone;
    throw error;
  }
}

const readProc = (file: string): string => unlessGone(() => readFileSync(`/proc/${file}`, 'utf8'), '');
const threadsOf = (pid: number): string[] => unlessGone(() => readdirSync(`/proc/${pid}/task`), []);
const fieldOf = (file: string, field: string): number =>
  Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readProc(file))?.[1] ?? 0);

/** A process and all its living descendants. */
export function processTree(root: number): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const parents = pids.map((pid) => fieldOf(`${pid}/status`, 'PPid'));
  const family = (pid: number): number[] => [pid, ...pids.filter((_, at) => parents[at] === pid).flatMap(family)];
  return family(root);
}

/** Of their living threads, or those of one name, to the nanosecond: ticks are too coarse for short wake-ups. */
export function cpuNs(pids: number[], threadName?: string): number {
  const threads = pids.flatMap((pid) => threadsOf(pid).map((thread) => `${pid}/task/${thread}`));
  const named = threads.filter((thread) => !threadName || readProc(`${thread}/comm`).trim() === threadName);
  return sum(named.map((thread) => parseInt(readProc(`${thread}/schedstat`)) || 0));
}

/** The sum of their resident sets, which counts Node's own code once for each. */
export const residentBytes = (pids: number[]): number =>
  1024 * sum(pids.map((pid) => fieldOf(`${pid}/status`, 'VmRSS')));

/** The same, but with mapped files, which are mostly Node's code, counted only for the process that has most of them. */
export function distinctBytes(pids: number[]): number {
  const fileBytes = pids.map((pid) => 1024 * fieldOf(`${pid}/status`, 'RssFile'));
  return residentBytes(pids) - sum(fileBytes) + Math.max(...fileBytes);
}

const NS_PER_TICK = 1e7;

/** Of this process' children that have ended, with all their threads and the children that they waited for. */
export function endedChildrenCpuNs(): number {
  const [user, system] = readProc('self/stat').split(') ')[1].split(' ').slice(13, 15);
  return (Number(user) + Number(system)) * NS_PER_TICK;
}
