// intel_gpu_top. Its JSON gives each sample's length, and its CSV has no times at all.
import { remember } from '../../../../shared/base/remember.ts';
import { hasHeader, readDelimited } from '../text/delimited.ts';
import { forEachObject } from '../text/json-objects.ts';
import { isObject, numberIn, type JsonObject } from '../text/json-values.ts';
import { importedColumns, numberedPlace } from './columns.ts';
import type { Format } from './format.ts';
import { untimedRows } from './sensor-log.ts';
import { GrowingTable, type NamedValue } from './growing-table.ts';

const DEEPEST_SAMPLE = 6;
const deviceTable = { ...numberedPlace(0, NaN), group: 'intel_gpu_top', kind: 'telemetry', periodNs: null } as const;

/** The numbers in a sample, named by their paths. */
function valuesIn(object: JsonObject, path: string[] = []): NamedValue[] {
  const unit = typeof object.unit === 'string' ? object.unit : path[0] === 'memory' ? 'bytes' : '';
  return Object.entries(object).flatMap(([key, value]): NamedValue[] => {
    if (isObject(value)) return path.length < DEEPEST_SAMPLE ? valuesIn(value, [...path, key]) : [];
    if (key === 'unit' || path.length === 0) return [];
    return [{ name: [...path, key].join('.'), unit, aggregation: 'mean', value: numberIn(value) }];
  });
}

export const gpuTopJson: Format = {
  id: 'intel-gpu-top-json',
  title: 'intel_gpu_top -J',
  expects: 'JSON objects with period.duration',
  detect: (head) => /"period"\s*:\s*\{[^{}]{0,200}"duration"/.test(head),
  async read(file, target) {
    const tables = new Map<string, GrowingTable>();
    let endNs = 0;
    await forEachObject(file, target.warnings, ({ period, clients, ...device }) => {
      const durationNs = Math.round(numberIn(isObject(period) && period.duration) * 1e6);
      if (!(durationNs >= 0))
        return target.warnings.add('period', 'An object was left out, as it has no period.duration.');
      endNs += durationNs;
      const add = (group: string, sample: JsonObject): void => {
        const table = remember(tables, group, () => new GrowingTable(target, { ...deviceTable, group }));
        table.add(endNs, durationNs, valuesIn(sample));
      };
      add(deviceTable.group, device);
      for (const [id, client] of Object.entries(isObject(clients) ? clients : {})) {
        if (!isObject(client)) continue;
        const name = typeof client.name === 'string' ? client.name : 'Client';
        add(`${name} (pid ${numberIn(client.pid)}, client ${id})`, client);
      }
    });
  },
};

const CSV_UNIT = /^(MHz|W|%|\/s|MiB\/s|MB\/s)$/i;

/**
 * A unit that ends a header is dropped, as in `RC6 %`. One in its middle stays, as in `Freq MHz act`, so that a name can
 * always be found in its file. An engine's `se` and `wa` are percentages too.
 */
function csvColumn(header: string): Omit<NamedValue, 'value'> {
  const words = header.split(/\s+/);
  const unit = words.find((word) => CSV_UNIT.test(word)) ?? (/ (se|wa)$/i.test(header) ? '%' : '');
  const name = (words.length > 1 && words.at(-1) === unit ? words.slice(0, -1) : words).join(' ');
  return { name, unit, aggregation: 'mean' };
}

const isCsvHeader = (keys: string[]): boolean =>
  keys.some((key) => /^(freq(gt)?\d*mhz(req|act)|rc6(gt)?\d*%)$/.test(key));

export const gpuTopCsv: Format = {
  id: 'intel-gpu-top-csv',
  title: 'intel_gpu_top -c',
  expects: 'a header with "Freq MHz act" or "RC6 %"',
  detect: (head) => hasHeader(head, isCsvHeader),
  async read(file, target) {
    await readDelimited(file, target.warnings, {
      isHeader: isCsvHeader,
      onHeader({ names }) {
        const valuesAt = names.flatMap((name, index) => (name === '' ? [] : [index]));
        const columns = importedColumns(valuesAt.map((index) => csvColumn(names[index])));
        const add = untimedRows(target, { ...numberedPlace(0, NaN), group: deviceTable.group, columns }, 'Use -J');
        return ({ number }) => add(valuesAt.map(number));
      },
    });
  },
};
