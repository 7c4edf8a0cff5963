// Where a traced program's time went.
import { greatest, group as groupBy, median, sum } from 'd3-array';
import { formatCount, formatDuration, formatPercent, formatValue, plural } from '../../../shared/base/units.ts';
import type { Summary } from '../../../shared/recordings/summary.ts';
import type { ProgramFinding, Step, TimeSplit } from '../../../shared/trace/explanation.ts';
import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
import { TIME_PARTS, NOTHING_TO_FIX, gainText, gpuLabel } from '../../../shared/trace/text.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';

const MAX_ROWS = 10;
const MAX_IDLE_NAMES = 4;
/** Idle time below this share is not worth a line. */
const LEAST_IDLE = 0.01;
const NO_WORK = 'The trace has no kernels or copies, so it cannot say where a GPU’s time went.';

function findingLines(findings: ProgramFinding[]): string {
  const lines = findings.flatMap((finding) => {
    const { kind, message, advice, worst } = finding;
    const at = `${formatDuration(worst.endNs - worst.startNs)} at ${formatDuration(worst.startNs, 5)}`;
    return [`${kind}, ${gainText(finding)}: ${message}`, `  ${advice}`, `  The longest case is ${at}.`];
  });
  return lines.join('\n') || NOTHING_TO_FIX;
}

function splitTable(title: string, rows: [string, TimeSplit][]): string {
  const parts = Object.entries(TIME_PARTS).filter(
    ([, key]) => key !== 'communicationNs' || rows.some(([, split]) => split[key] > 0),
  );
  return formatTable(
    [prose(title), ...['Span', ...parts.map(([heading]) => heading)].map(numeric)],
    rows.map(([name, split]) => [
      name,
      formatDuration(split.spanNs),
      ...parts.map(([, key]) => `${formatDuration(split[key])} (${Math.round((100 * split[key]) / split.spanNs)} %)`),
    ]),
  );
}

function idleLines({ gpuTime }: Summary): string {
  const lines = gpuTime
    .filter(({ idleNs, spanNs }) => idleNs >= LEAST_IDLE * spanNs)
    .map(({ idleIn, ...gpu }) => {
      const names = idleIn.slice(0, MAX_IDLE_NAMES).map(({ name, ns }) => `${name} ${formatDuration(ns)}`);
      return `${gpuTime.length > 1 ? `${gpuLabel(gpu)} is idle` : 'Idle'} in: ${names.join(', ')}`;
    });
  return lines.join('\n');
}

function stepTable({ steps, stepNs, gpuTime }: Summary): string {
  if (steps.length === 0) return '';
  const nameOf = (step: Step): string => (gpuTime.length > 1 ? `${step.name} on ${gpuLabel(step)}` : step.name);
  const count = greatest(groupBy(steps, gpuLabel).values(), ({ length }) => length)!.length;
  const joules = median(steps, (step) => step.joules);
  const energy = joules === undefined ? '' : ` and ${formatValue(joules, 'J', 3)}`;
  const isAll = steps.length <= MAX_ROWS;
  const shown = isAll ? steps : steps.toSorted((a, b) => b.spanNs - a.spanNs).slice(0, MAX_ROWS / 2);
  const table = splitTable(
    isAll ? 'Step' : 'Longest steps',
    shown.map((step) => [nameOf(step), step]),
  );
  return `${plural(count, 'step')}, with a median of ${formatDuration(stepNs)}${energy}\n${table}`;
}

function rankTable({ ranks }: Summary): string {
  const longest = ([first]: { name: string; totalNs: number }[]): string =>
    first ? `${shortKernelName(first.name)} ${formatDuration(first.totalNs)}` : '';
  return formatTable(
    [...['Rank', 'Works', 'Waits'].map(numeric), prose('Longest kernel'), prose('Longest host call')],
    ranks.map(({ rank, busyNs, waitNs, kernels, hostCalls }) => [
      String(rank),
      formatDuration(busyNs),
      formatDuration(waitNs),
      longest(kernels),
      longest(hostCalls),
    ]),
  );
}

function limited(headings: Parameters<typeof formatTable>[0], rows: string[][], count = rows.length): string {
  const more = count > MAX_ROWS ? `\n… and ${count - MAX_ROWS} more; --json lists all.` : '';
  return formatTable(headings, rows.slice(0, MAX_ROWS)) + more;
}

function rangeTable({ ranges }: Summary): string {
  return limited(
    [...['Calls', 'On the GPU', 'On the host'].map(numeric), prose('Range')],
    ranges
      .slice(0, MAX_ROWS)
      .map(({ name, calls, deviceNs, hostNs }) => [
        formatCount(calls),
        formatDuration(deviceNs),
        formatDuration(hostNs),
        name,
      ]),
    ranges.length,
  );
}

/** The verdict, and the figures behind it. Nothing unless it is of a trace. */
export function explanationParts(summary: Summary): string[] {
  const { gpuTime, operators, kernels, threads } = summary;
  if (threads) return [];
  if (gpuTime.length === 0) return summary.spans.host ? [NO_WORK, rangeTable(summary)] : [];
  const allNs = sum(kernels, ({ totalNs }) => totalNs);
  return [
    findingLines(summary.findings.filter((finding): finding is ProgramFinding => 'worst' in finding)),
    [
      splitTable(
        'GPU',
        gpuTime.map((gpu) => [gpuLabel(gpu), gpu]),
      ),
      idleLines(summary),
    ]
      .filter(Boolean)
      .join('\n'),
    rankTable(summary),
    stepTable(summary),
    rangeTable(summary),
    limited(
      [...['Calls', 'Share', 'On the GPU'].map(numeric), prose('Operator'), prose('Heaviest shapes')],
      operators.map(({ name, calls, deviceNs, shapes }) => [
        formatCount(calls),
        formatPercent(deviceNs / allNs),
        formatDuration(deviceNs),
        name,
        shapes.at(0)?.shapes.replaceAll(',[]', '').slice(0, 60) ?? '',
      ]),
    ),
  ];
}
