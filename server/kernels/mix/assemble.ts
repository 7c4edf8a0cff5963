import { costFindings } from '../../../shared/kernels/mix/findings.ts';
import type { MixFinding, MixResult } from '../../../shared/kernels/mix/result.ts';
import { derive, launchStats } from '../../../shared/kernels/mix/stats.ts';
import { product } from '../../../shared/base/numbers.ts';
import { formatCount } from '../../../shared/base/units.ts';
import type { Step } from '../arguments/bind.ts';
import { groupCount } from '../arguments/geometry.ts';
import type { Outcome } from './answers.ts';

function notesOn({ total, executed, raceChecked }: MixResult['workGroups']): string[] {
  const notes: string[] = [];
  const of = (count: number): string => `${formatCount(count)} of ${formatCount(total)} work-groups`;
  if (executed < total)
    notes.push(`Sampled ${of(executed)}, edges included; the counts are scaled to the whole launch.`);
  if (raceChecked === 0) notes.push('Races were looked for in part of the first work-group only.');
  else if (raceChecked < executed) notes.push(`Races were looked for in ${of(raceChecked)}.`);
  return notes;
}

export function assemble(outcome: Outcome, step: Step, optimize: boolean, faults: MixFinding[]): MixResult {
  const { kernel, global, local } = step;
  const { width, banks, accesses, slowMath } = outcome;
  const workGroups = {
    total: groupCount(step),
    executed: outcome.groupsExecuted,
    raceChecked: outcome.groupsRaceChecked,
  };
  const rows = outcome.lines.map((row) => ({ ...row, ...derive(row, width) }));
  const stats = launchStats(rows, workGroups.total * Math.ceil(product(local) / width), width);
  const lines = rows.filter(({ line }) => line > 0).sort((a, b) => a.line - b.line);
  const notes = notesOn(workGroups);
  if (lines.length < rows.length) notes.push('The kernel is defined in a header, whose lines are not listed.');
  return {
    version: 1,
    provenance: 'modelled',
    kernel,
    width,
    banks,
    optimized: optimize,
    global,
    local,
    workGroups,
    stats,
    lines,
    accesses,
    slowMath,
    findings: [...faults, ...costFindings({ lines, accesses, stats, width })],
    notes,
  };
}
