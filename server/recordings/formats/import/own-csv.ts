import { remember } from '../../../../shared/base/remember.ts';
import { gapDescription, tableDescription } from '../../../storage/descriptions.ts';
import { sheetDescription, spanDescription } from '../schemas.ts';
import { sheetKinds } from '../../../../shared/recordings/sheet.ts';
import { DERIVED_RECORD, RANK_UNIT, ownColumns, unguardText, type OwnColumn } from '../own-table.ts';
import { columnKey } from '../text/cells.ts';
import { hasHeader, readDelimited, type Row } from '../text/delimited.ts';
import { detached } from '../text/text-file.ts';
import type { Format } from './format.ts';
import { checked, isComplete, typedValue } from './own-values.ts';
import type { ImportTarget } from './target.ts';

const HEAD_LENGTH = 2 ** 16;

const isHeader = (keys: string[]): boolean => ownColumns.every((name) => keys.includes(columnKey(name)));

/** A row, by the names of its columns. */
class Entry {
  constructor(
    private readonly row: Row,
    private readonly at: Record<OwnColumn, number>,
  ) {}

  get where(): string {
    return `Line ${this.row.line}`;
  }

  get times(): { startNs: number; endNs: number } {
    return { startNs: this.number('start_ns'), endNs: this.number('end_ns') };
  }

  get tile(): number | null {
    return this.text('tile') === '' ? null : this.number('tile');
  }

  text(column: OwnColumn): string {
    return unguardText(this.row.cell(this.at[column]));
  }

  number(column: OwnColumn): number {
    return this.row.number(this.at[column]);
  }

  joined(...columns: OwnColumn[]): string {
    return columns.map((column) => this.text(column)).join('\0');
  }
}

const isSheet = (record: string): boolean => (sheetKinds as readonly string[]).includes(record);

function parseDetails(text: string): unknown {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    return text;
  }
}

class ExportReader {
  readonly #target: ImportTarget;
  /** The values of one sample, or of one row of a sheet. They follow each other in the file. */
  #values: Entry[] = [];
  #valuesKey = '';
  readonly #writers = new Map<string, (values: Entry[]) => void>();

  constructor(target: ImportTarget) {
    this.#target = target;
  }

  read(entry: Entry): void {
    const record = entry.text('record');
    if (record === DERIVED_RECORD) return;
    if (record === 'counters' || record === 'telemetry' || isSheet(record)) return this.#addValue(entry);
    this.flush();
    if (record === 'origin') this.#target.start(BigInt(Date.parse(entry.text('detail')) || 0) * 1_000_000n || null);
    else if (record === 'gap') this.#addGap(entry);
    else this.#addSpan(entry);
  }

  flush(): void {
    const values = this.#values.splice(0);
    if (values.length === 0) return;
    const key =
      values[0].joined('record', 'device', 'tile', 'group') +
      values.map((value) => value.joined('name', 'type')).join();
    const write = remember(this.#writers, key, () => this.#writerFor(values));
    write(values);
  }

  #addValue(entry: Entry): void {
    const key = entry.joined('record', 'device', 'tile', 'group', 'end_ns', 'kernel', 'detail');
    if (key !== this.#valuesKey || entry.text('name') === this.#values.at(0)?.text('name')) this.flush();
    this.#valuesKey = key;
    this.#values.push(entry);
  }

  #writerFor(first: Entry[]): (values: Entry[]) => void {
    const [entry] = first;
    const kept = (from: Entry, column: OwnColumn): string => detached(from.text(column));
    const described = {
      kind: entry.text('record'),
      device: kept(entry, 'device'),
      deviceName: kept(entry, 'device_name'),
      tile: entry.tile,
      group: kept(entry, 'group'),
      provenance: entry.text('provenance'),
      columns: first.map((value) =>
        Object.fromEntries((['name', 'unit', 'type', 'aggregation'] as const).map((key) => [key, kept(value, key)])),
      ),
    };
    if (isSheet(described.kind)) {
      const add = this.#target.sheet(checked(sheetDescription, described, entry.where));
      return (values) =>
        add({
          kernel: values[0].text('kernel'),
          label: values[0].text('detail'),
          values: values.map((value) => value.number('value')),
        });
    }
    const table = checked(tableDescription, { ...described, periodNs: null }, entry.where);
    const add = this.#target.table(table);
    return (values) => {
      const { startNs, endNs } = values[0].times;
      const typed = values.map((value, index) =>
        typedValue(table.columns[index], value.text('value'), value.number('value')),
      );
      if (isComplete(typed)) add(endNs, endNs - startNs, typed);
      else this.#target.warnings.add('count', `${values[0].where} was left out, as a count of its sample is missing.`);
    };
  }

  #addSpan(entry: Entry): void {
    const span = {
      kind: entry.text('record'),
      device: detached(entry.text('device')),
      tile: entry.tile,
      deviceName: detached(entry.text('device_name')) || undefined,
      lane: detached(entry.text('group')) || undefined,
      rank: entry.text('unit').startsWith(RANK_UNIT) ? Number(entry.text('unit').slice(RANK_UNIT.length)) : undefined,
      role: entry.text('type') || undefined,
      correlation: entry.text('value') === '' ? undefined : entry.number('value'),
      name: detached(entry.text('name')),
      provenance: entry.text('provenance'),
      details: parseDetails(entry.text('detail')),
    };
    this.#target.span({ ...checked(spanDescription, span, entry.where), ...entry.times });
  }

  #addGap(entry: Entry): void {
    const gap = {
      device: entry.text('device') || null,
      tile: entry.tile,
      group: entry.text('group') || null,
      kind: entry.text('type') || null,
      reason: entry.text('name'),
      message: entry.text('detail'),
      lostRows: entry.text('value') === '' ? undefined : entry.number('value'),
    };
    this.#target.gap({ ...checked(gapDescription, gap, entry.where), ...entry.times });
  }
}

export const ownCsv: Format = {
  id: 'zescope-csv',
  title: 'zescope CSV export',
  expects: 'a header with record, start_ns and end_ns',
  hasAxis: true,
  // Every file is asked this first, and most are spared the splitting of their lines.
  detect: (head) =>
    /start[\s_]*ns/i.test(head.slice(0, HEAD_LENGTH)) && hasHeader(head.slice(0, HEAD_LENGTH), isHeader),
  async read(file, target) {
    const reader = new ExportReader(target);
    await readDelimited(file, target.warnings, {
      isHeader,
      verbatim: true,
      onHeader({ keys }) {
        const positions = ownColumns.map((name) => [name, keys.indexOf(columnKey(name))]);
        const at = Object.fromEntries(positions) as Record<OwnColumn, number>;
        return (row) => reader.read(new Entry(row, at));
      },
    });
    reader.flush();
  },
};
