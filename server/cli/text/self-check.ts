import { selfCheckAreas, type SelfCheckReport, type SelfCheckRow } from '../../../shared/api/self-check.ts';
import { paragraphs } from '../terminal/text.ts';

const LABELS = { holds: 'holds', differs: 'DIFFERS', 'not-checked': 'not checked' };

const line = (label: string, text: string): string => `  ${label.padEnd(13)}${text}`;

function findingLines(row: SelfCheckRow): string[] {
  if (row.verdict !== 'not-checked')
    return [`Observed: ${row.observed}`, ...(row.verdict === 'differs' ? [`So: ${row.consequence}`] : [])];
  const { message, fix } = row.missing;
  return [`Why not: ${message}`, ...(fix ? [`Fix: ${fix}`] : [])];
}

function rowLines(row: SelfCheckRow): string[] {
  const findings = findingLines(row).flatMap((text) => text.split('\n'));
  return [line(LABELS[row.verdict], `${row.id}: ${row.assumed}`), ...findings.map((text) => line('', text))];
}

function heading({ device, versions }: SelfCheckReport): string {
  const { driver, loader, kernel, zescope } = versions;
  return `${device.name}\n${driver}, loader ${loader ?? 'unknown'}, ${kernel}, zescope ${zescope}`;
}

function conclusion({ rows, interrupted, provenance }: SelfCheckReport, file: string): string {
  const count = (wanted: SelfCheckRow['verdict']): number => rows.filter(({ verdict }) => verdict === wanted).length;
  const tally = `${count('holds')} hold, ${count('differs')} differ, ${count('not-checked')} not checked.`;
  const next =
    provenance === 'simulated'
      ? 'It is of the simulated driver, which is built from the same assumptions, and says nothing of a real GPU.'
      : 'Please send it to us, whatever it says. It has no serial number, UUID, host name, user name or private path.';
  return `${interrupted ? 'Interrupted. ' : ''}${tally}\nThe report is in ${file}. ${next}`;
}

export function selfCheckText(report: SelfCheckReport, file: string): string {
  const sections = selfCheckAreas.map((area) => {
    const rows = report.rows.filter((row) => row.area === area);
    const title = report.provenance === 'simulated' ? `${area} (simulated)` : area;
    return rows.length > 0 && [title, ...rows.flatMap(rowLines)].join('\n');
  });
  return paragraphs(heading(report), ...sections, conclusion(report, file));
}
