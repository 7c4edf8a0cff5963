import { ZescopeError } from '../../../shared/base/errors.ts';
import { readText } from '../../system/read-input.ts';

const MAX_BYTES = 32 * 2 ** 20;
/** The driver keeps totals for this many metrics of a group. */
const MAX_GROUP_METRICS = 256;
const NAME = /^[A-Za-z_][\w-]{0,94}$/;
const FORMAT =
  'A catalogue is tab-separated text whose first line names the columns MetricSet and SymbolName, ' +
  'and optionally ShortName, Group and LongName.';

/** A spreadsheet quotes the cells that have commas or quotes in them. */
function cellsOf(line: string): string[] {
  return line.split('\t').map((cell) => (/^".*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell).trim());
}

/**
 * Checks a table of metric groups and gives it as the driver reads it: a line of group, metric, component and
 * description for each metric, with no header or repeats, and each group's lines together.
 */
export function cleanCatalogue(text: string, fileName: string): string {
  const refuse = (problem: string): ZescopeError =>
    new ZescopeError('input', `${fileName} is not a metric catalogue: ${problem}.`, { fix: FORMAT });
  const [header, ...rows] = text.split(/\r\n?|\n/).map(cellsOf);
  const absent = ['MetricSet', 'SymbolName'].find((column) => !header.includes(column));
  if (absent) throw refuse(text.trim() ? `its first line has no column ${absent}` : 'it is empty');

  const groups = new Map<string, Map<string, string>>();
  rows.forEach((cells, index) => {
    if (!cells.some(Boolean)) return;
    const cell = (column: string): string => cells[header.indexOf(column)] ?? '';
    const [group, metric] = ['MetricSet', 'SymbolName'].map((column) => {
      const name = cell(column);
      if (NAME.test(name)) return name;
      throw refuse(`line ${index + 2} has ${name ? `"${name.slice(0, 100)}", which is not a valid` : 'no'} ${column}`);
    });
    const metrics = groups.get(group) ?? new Map<string, string>();
    groups.set(group, metrics);
    if (!metrics.has(metric))
      metrics.set(metric, [group, metric, cell('Group'), cell('LongName') || cell('ShortName')].join('\t'));
    if (metrics.size > MAX_GROUP_METRICS) throw refuse(`${group} has more than ${MAX_GROUP_METRICS} metrics`);
  });
  if (groups.size === 0) throw refuse('it lists no metrics');
  return [...groups.values()].flatMap((metrics) => [...metrics.values()]).join('\n');
}

export function readCatalogue(file: string): string {
  return cleanCatalogue(readText(file, MAX_BYTES), file);
}
