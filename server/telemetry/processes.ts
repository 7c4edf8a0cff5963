import { readFileSync } from 'node:fs';
import type { GpuProcess } from '../../shared/telemetry/state.ts';
import type { RawProcess } from './raw.ts';
import { readingOf } from './reasons.ts';

export interface ProcessStat {
  command: string;
  parent: number;
  /** Ticks since boot. With the pid it names one process, though pids are reused. */
  startTicks: string;
}

/** Undefined for a process that has ended, or that this one cannot see. */
export function processStat(pid: number): ProcessStat | undefined {
  let stat: string;
  try {
    stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch {
    return undefined;
  }
  // The command is in parentheses, and may hold spaces and parentheses of its own.
  const commandEnd = stat.lastIndexOf(')');
  const fields = stat.slice(commandEnd + 2).split(' ');
  if (fields[0] === 'Z') return undefined;
  return { command: stat.slice(stat.indexOf('(') + 1, commandEnd), parent: Number(fields[1]), startTicks: fields[19] };
}

function isOwn(pid: number): boolean {
  let ancestor = pid;
  while (ancestor > 1 && ancestor !== process.pid) ancestor = processStat(ancestor)?.parent ?? 0;
  return ancestor === process.pid;
}

function identify(pid: number): Pick<GpuProcess, 'command' | 'own'> {
  const command = processStat(pid)?.command;
  if (command !== undefined) return { command: { value: command }, own: isOwn(pid) };
  const message = 'The process has ended, or lies outside this container.';
  return { command: { missing: { reason: 'unsupported', message } }, own: false };
}

/** `known` is the list before this one, which saves looking each process up again. */
export function describeProcesses(listed: RawProcess[], known: GpuProcess[]): GpuProcess[] {
  return listed.map(({ pid, memoryBytes, sharedBytes, engines }) => {
    const { command, own } = known.find((earlier) => earlier.pid === pid) ?? identify(pid);
    return { pid, command, memoryBytes: readingOf(memoryBytes), sharedBytes: readingOf(sharedBytes), engines, own };
  });
}
