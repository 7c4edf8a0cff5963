import { formatBytes, formatPercent } from '../../../shared/base/units.ts';
import type { KernelFigures, KernelFinding, UnitLoad } from '../../../shared/verdict/evidence.ts';
import { formatFixTimes, formatSameness, formatGain, formatRate } from '../../../shared/verdict/format.ts';
import {
  activityShares,
  asLabel,
  coverage,
  formatFlops,
  levelTitles,
  nothingFound,
} from '../../../shared/verdict/text.ts';
import type { Verdict } from '../../../shared/verdict/verdict.ts';
import { formatTable, numeric } from '../terminal/table.ts';
import { paragraphs } from '../terminal/text.ts';

const BAR_WIDTH = 20;

const bar = (share: number): string => '█'.repeat(Math.round(Math.min(share, 1) * BAR_WIDTH));

function describeFinding(finding: KernelFinding): string {
  const { kind, message, evidence, advice, fix } = finding;
  const gain = formatGain(finding);
  return [
    `${kind}: ${message}${gain && ` Gain: ${gain}.`}`,
    evidence.length > 0 && `  ${evidence.map(({ label, value }) => `${label}: ${value}`).join('. ')}.`,
    advice && `  ${advice}`,
    fix && `  Fix, with ${formatSameness(fix)}: ${fix.title}.${formatFixTimes(fix)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The answer: the limit, the findings, and what was checked. */
export function describeVerdict(verdict: Omit<Verdict, 'figures'>): string {
  const findings = verdict.findings.map(describeFinding).join('\n');
  return [verdict.bottleneck.message, nothingFound(verdict), findings, ...coverage(verdict)].filter(Boolean).join('\n');
}

function unitRow({ name, utilization, perSecond, ceilingPerSecond, rateUnit }: UnitLoad): string[] {
  const rates = [perSecond, ceilingPerSecond].map((rate) =>
    rate !== undefined && rateUnit ? formatRate(rate, rateUnit) : '',
  );
  return [
    asLabel(name),
    ...rates,
    utilization === null ? 'unknown' : formatPercent(utilization),
    bar(utilization ?? 0),
  ];
}

function flopTable({ flops = [] }: KernelFigures): string {
  const rows = flops
    .filter(({ perSecond }) => perSecond > 0)
    .map((rate) => [
      rate.precision,
      formatFlops(rate),
      rate.ceilingPerSecond === null ? 'unknown' : formatRate(rate.ceilingPerSecond, 'FLOP/s'),
    ]);
  return formatTable(['Precision', numeric('Rate'), numeric('Roof')], rows);
}

function trafficTable({ traffic = [], timeNs }: KernelFigures): string {
  const rows = traffic.map(({ level, readBytes, writtenBytes, hitRatio }) => [
    levelTitles[level],
    formatBytes(readBytes),
    formatBytes(writtenBytes),
    formatRate((((readBytes ?? NaN) + (writtenBytes ?? 0)) * 1e9) / timeNs, 'B/s'),
    hitRatio === null ? '' : formatPercent(hitRatio),
  ]);
  return formatTable(['For each launch', ...['Read', 'Written', 'Rate', 'Hits'].map(numeric)], rows);
}

function activityTable(figures: KernelFigures): string {
  const rows = activityShares(figures).map(({ label, share }) => [label, formatPercent(share), bar(share)]);
  return formatTable(
    [figures.activity?.stalls ? 'Threads (the waits overlap)' : 'Threads', numeric('Share'), ''],
    rows,
  );
}

/** The numbers behind a verdict. */
export function describeFigures(figures: KernelFigures): string {
  return paragraphs(
    formatTable(['Speed of light', ...['Rate', 'Peak', 'Share'].map(numeric), ''], (figures.units ?? []).map(unitRow)),
    flopTable(figures),
    trafficTable(figures),
    activityTable(figures),
    figures.caveats?.join('\n'),
  );
}
