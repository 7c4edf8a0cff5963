import { group as groupBy } from 'd3-array';
import { sumOf } from '../base/numbers.ts';
import { formatDuration, formatNumber, formatPercent } from '../base/units.ts';
import {
  CONFIDENCE,
  type Change,
  type Comparison,
  type KernelComparison,
  type Pair,
  type Side,
  type TimeDifference,
} from './comparison.ts';
import { shortKernelName } from '../trace/kernel-name.ts';
import type { ExplainedChange } from '../verdict/change.ts';

const MAX_EXPLAINED = 3;

export function formatChange(fraction: number): string {
  const text = Math.abs(fraction * 100).toFixed(1);
  return `${text === '0.0' ? '' : fraction < 0 ? '-' : '+'}${text} %`;
}

export function formatInterval({ interval }: Change): string {
  return interval ? interval.map(formatChange).join(' to ') : 'too few launches';
}

export const intervalTitle = `${formatPercent(CONFIDENCE)} interval`;

/** Whether it is surely faster, by more than the threshold. */
export const isSpeedUp = ({ interval }: Change, threshold: number): boolean =>
  interval !== null && interval[1] < -threshold;

/** Why a kernel got its verdict. */
export function reasonFor({ name: fullName, change, verdict }: KernelComparison, threshold: number): string {
  const name = shortKernelName(fullName);
  if (!change.interval) return `${name} has too few launches to tell a change from chance.`;
  const found = `${name} changed by ${formatChange(change.estimate)} (${intervalTitle}: ${formatInterval(change)})`;
  if (isSpeedUp(change, threshold))
    return `${found}, which is a speed-up of ${formatNumber(1 / (1 + change.estimate), 3)}×.`;
  const bound = `the threshold of ${formatPercent(threshold)}`;
  if (verdict === 'inconclusive') return `Too noisy to tell: ${found}, which lies on both sides of ${bound}.`;
  return `${found}, which is ${verdict === 'pass' ? 'no slower than' : 'slower than'} ${bound} allows.`;
}

export function sizeWarnings(global: Pair<number[]>): string[] {
  const [before, after] = [global.base.join('×'), global.candidate.join('×')];
  return before === after ? [] : [`Different global sizes: ${before} and ${after}.`];
}

export function describeSide({ name, device, driver, provenance }: Side): string {
  const where = [device, driver && `driver ${driver}`, ...provenance].filter(Boolean);
  return where.length > 0 ? `${name} (${where.join(', ')})` : name;
}

export function kernelTable({ kernels }: Comparison): { header: string[]; rows: string[][] } {
  return {
    header: ['Kernel', 'Base', 'New', 'Change', intervalTitle, 'Launches', 'Verdict'],
    rows: kernels.map(({ name, base, candidate, change, verdict }) => [
      shortKernelName(name),
      formatDuration(base.median),
      formatDuration(candidate.median),
      formatChange(change.estimate),
      formatInterval(change),
      `${base.count}, ${candidate.count}`,
      verdict,
    ]),
  };
}

const ROWS_PER_TRACE_TABLE = 5;

/** Instances of one template would read as the same kernel twice, one gone and one new. */
function byShortName(kernels: TimeDifference[]): TimeDifference[] {
  const rows = [...groupBy(kernels, ({ name }) => shortKernelName(name))].map(([name, own]) => ({
    name,
    base: sumOf(own, ({ base }) => base),
    candidate: sumOf(own, ({ candidate }) => candidate),
  }));
  return rows.sort((a, b) => Math.abs(b.candidate - b.base) - Math.abs(a.candidate - a.base));
}

/** Where the difference between two traces went. None for other comparisons. */
export function traceTables({ trace }: Comparison): { header: string[]; rows: string[][] }[] {
  if (!trace) return [];
  const { steps, parts, idleIn, operators, kernels } = trace;
  const whole = {
    name: 'In all',
    base: sumOf(parts, ({ base }) => base),
    candidate: sumOf(parts, ({ candidate }) => candidate),
  };
  const tables: [string, TimeDifference[]][] = [
    [steps ? 'Time of a step' : 'Time of the GPU', [whole, ...parts]],
    ['Idle in', idleIn],
    ['By operator', operators],
    ['By kernel', byShortName(kernels)],
  ];
  return tables
    .filter(([, rows]) => rows.length > 0)
    .map(([title, rows]) => ({
      header: [title, 'Base', 'New', 'Difference'],
      rows: rows.slice(0, ROWS_PER_TRACE_TABLE).map(({ name, base, candidate }) => {
        const difference = `${candidate > base ? '+' : ''}${formatDuration(candidate - base)}`;
        return [name, formatDuration(base), formatDuration(candidate), difference];
      }),
    }));
}

/** Of the longest kernels that have one. */
export const explanationsOf = ({ kernels }: Comparison): (ExplainedChange & { name: string })[] =>
  kernels
    .flatMap(({ name, explanation }) => (explanation ? { name: shortKernelName(name), ...explanation } : []))
    .slice(0, MAX_EXPLAINED);

/** What a reader should know besides the verdict. */
export function remarksOn({ outputs, warnings, attempts = [] }: Comparison): string[] {
  const tries = attempts.map(({ rounds, change, verdict, disturbance }, index) => {
    const outcome = disturbance ? `discarded, as ${disturbance}` : verdict;
    return `Attempt ${index + 1}: ${formatChange(change.estimate)} (${formatInterval(change)}) in ${rounds} rounds: ${outcome}.`;
  });
  return [...(outputs ? [`Outputs: ${outputs.message}`] : []), ...warnings, ...(tries.length > 1 ? tries : [])];
}
