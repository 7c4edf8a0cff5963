import { group as groupBy } from 'd3-array';
import { selfCheckAreas, type SelfCheckReport, type SelfCheckRow } from '../../../shared/api/self-check.ts';
import { paragraphs } from '../terminal/text.ts';

type Unchecked = Extract<SelfCheckRow, { verdict: 'not-checked' }>;

/** A label, and beside it some texts that may have several lines. */
function entry(label: string, ...texts: (string | false | undefined)[]): string {
  const lines = texts.flatMap((text) => (text ? text.split('\n') : []));
  return lines.map((line, at) => `  ${(at === 0 ? label : '').padEnd(13)}${line}`).join('\n');
}

function checkedEntry(row: Exclude<SelfCheckRow, Unchecked>): string {
  const [assumed, observed] = [`${row.id}: ${row.assumed}`, `Observed: ${row.observed}`];
  return row.verdict === 'holds'
    ? entry('holds', assumed, observed)
    : entry('DIFFERS', assumed, observed, `So: ${row.consequence}`);
}

/** One cause often costs many rows, and is given once. */
function uncheckedEntries(rows: Unchecked[]): string[] {
  return [...groupBy(rows, ({ missing }) => missing.message).values()].map((alike) => {
    const { message, fix } = alike[0].missing;
    return entry('not checked', alike.map(({ id }) => id).join(', '), `Why not: ${message}`, fix && `Fix: ${fix}`);
  });
}

function heading({ device, versions }: SelfCheckReport): string {
  const { driver, loader, kernel, zescope } = versions;
  return `${device.name}\n${driver}, loader ${loader ?? 'unknown'}, ${kernel}, zescope ${zescope}`;
}

function conclusion({ rows, interrupted, provenance }: SelfCheckReport, file: string): string {
  const count = (wanted: SelfCheckRow['verdict']): number => rows.filter(({ verdict }) => verdict === wanted).length;
  const tally = `Holds: ${count('holds')}. Differs: ${count('differs')}. Not checked: ${count('not-checked')}.`;
  const next =
    provenance === 'simulated'
      ? 'It is of the simulated driver, which is built from the same assumptions, and says nothing of a real GPU.'
      : 'Please send it to us, whatever it says. It has no serial number, UUID, host name, user name or private path.';
  return `${interrupted ? 'Interrupted. ' : ''}${tally}\nThe report is in ${file}. ${next}`;
}

export function describeSelfCheck(report: SelfCheckReport, file: string): string {
  const sections = selfCheckAreas.map((area) => {
    const rows = report.rows.filter((row) => row.area === area);
    const title = report.provenance === 'simulated' ? `${area} (simulated)` : area;
    const checked = rows.filter((row) => row.verdict !== 'not-checked').map(checkedEntry);
    const unchecked = uncheckedEntries(rows.filter((row) => row.verdict === 'not-checked'));
    return rows.length > 0 && [title, ...checked, ...unchecked].join('\n');
  });
  return paragraphs(heading(report), ...sections, conclusion(report, file));
}
