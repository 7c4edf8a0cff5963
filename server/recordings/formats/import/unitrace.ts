// unitrace and oneprof. The columns of a header say what its rows are; a title says only which device they are from.
import type { Column } from '../../../../shared/model/series.ts';
import type { Span } from '../../../../shared/model/sink.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { hasHeader, readDelimited, type Header, type Row } from '../text/delimited.ts';
import { detached } from '../text/text-file.ts';
import { isLaunchNumber, kindOfCommand, numberedPlace, splitTile } from './columns.ts';
import type { Format } from './format.ts';
import { ReportClock } from './report-clock.ts';
import type { ImportTarget } from './target.ts';
import { columnsOf, isHeading, isValue, keys, kindOf, type SectionKind } from './unitrace-columns.ts';
import { EventLines, hasEventLines } from './unitrace-lines.ts';

type NumberedPlace = ReturnType<typeof numberedPlace>;

const UNKNOWN = /^(|NA|unknown)$/;

const groups: Record<SectionKind, string> = {
  sampled: 'Sampled metrics',
  intervals: 'Kernel intervals',
  'per-kernel': 'Kernel metrics',
  stall: 'Stalls',
  timing: 'Timing summary',
  'host-calls': 'Host calls',
  submission: 'Submissions',
  properties: 'Kernel properties',
};

/** What the sections of one file share. */
class Report {
  /** Whether it has listed its launches, which the counters below then tell of a second time. */
  hasIntervals = false;
  #title = '';
  /** The kernel and the instance of the rows below it. */
  #heading?: string[];
  #originNs?: number;
  readonly #sections = new Map<string, Section>();
  readonly #groupUses = new Map<string, number>();

  constructor(readonly target: ImportTarget) {}

  sinceOrigin(ns: number): number {
    return Number.isNaN(ns) ? ns : ns - (this.#originNs ??= ns);
  }

  entitle(title: string): void {
    this.#title = title;
    this.#heading = undefined;
  }

  readerOf(header: Header): ((row: Row) => void) | undefined {
    if (isHeading(header.keys)) {
      const instanceAt = header.keys.indexOf(keys.instance);
      this.#heading = ['', ''];
      return ({ cell }) => void (this.#heading = [cell(0), cell(instanceAt)]);
    }
    const heading = this.#heading;
    if (!heading || header.keys.includes(keys.kernel)) return this.#section(header)?.read;
    const section = this.#section({ ...header, keys: [...header.keys, keys.kernel, keys.instance] });
    const width = header.keys.length;
    const withHeading = (row: Row): Row => ({
      ...row,
      cell: (column) => (column < width ? row.cell(column) : heading[column - width]),
    });
    return section && ((row) => section.read(withHeading(row)));
  }

  finish(): void {
    for (const section of this.#sections.values()) section.finish();
  }

  /** A header that comes again for the same device goes on with its section. */
  #section(header: Header): Section | undefined {
    const kind = kindOf(header.keys, this.#title);
    if (!kind) return undefined;
    this.hasIntervals ||= kind === 'intervals';
    const device = Number(/Device #(\d+)/i.exec(this.#title)?.[1] ?? 0);
    return remember(this.#sections, `${device} ${kind} ${header.keys.join()}`, () => {
      const uses = (this.#groupUses.get(`${device} ${kind}`) ?? 0) + 1;
      this.#groupUses.set(`${device} ${kind}`, uses);
      const group = uses > 1 ? `${groups[kind]} ${uses}` : groups[kind];
      return new Section(this, header, { kind, device, group });
    });
  }
}

class Section {
  readonly #report: Report;
  readonly #about: { kind: SectionKind; device: number; group: string };
  readonly #at: Record<keyof typeof keys, number>;
  readonly #valuesAt: number[];
  readonly #columns: Column[];
  readonly #readers = new Map<string, (row: Row) => void>();
  /** For each place, the launch that its latest samples belong to. */
  readonly #launches = new Map<NumberedPlace, Span<number> & { instance: string }>();

  constructor(report: Report, header: Header, about: { kind: SectionKind; device: number; group: string }) {
    this.#report = report;
    this.#about = about;
    const positions = Object.entries(keys).map(([name, key]) => [name, header.keys.indexOf(key)]);
    this.#at = Object.fromEntries(positions) as Record<keyof typeof keys, number>;
    this.#valuesAt = header.keys.flatMap((key, index) => (isValue(key) ? [index] : []));
    this.#columns = columnsOf(
      this.#valuesAt.map((index) => header.names[index]),
      about.kind,
    );
  }

  readonly read = (row: Row): void => {
    const device = this.#at.device < 0 ? this.#about.device : row.number(this.#at.device);
    const tile = splitTile(row.cell(this.#at.kernel)).tile ?? row.number(this.#at.tile);
    const readRow = remember(this.#readers, `${device} ${tile}`, () => this.#readerFor(numberedPlace(device, tile)));
    readRow(row);
  };

  finish(): void {
    for (const place of this.#launches.keys()) this.#endLaunch(place);
  }

  #readerFor(place: NumberedPlace): (row: Row) => void {
    const { kind, group } = this.#about;
    const { target } = this.#report;
    const at = this.#at;
    const time = (row: Row, column: number): number => this.#report.sinceOrigin(row.number(column));
    if (kind === 'intervals') {
      return (row) => target.span(this.#launch(place, row, time(row, at.start), time(row, at.end)));
    }
    const clock = new ReportClock(target.warnings);
    const reportTime = (row: Row): number => this.#report.sinceOrigin(clock.unwrap(row.number(at.time), row.line));
    const tellsLaunches = !this.#report.hasIntervals;
    const described = { ...place, group, columns: this.#columns };
    if (kind === 'sampled') {
      const add = target.table({ ...described, kind: 'counters', periodNs: null });
      return (row) => {
        if (row.number(at.time) === 0 && row.number(at.duration) === 0) return this.#warnLost(row);
        // A streamed report is stamped with the end of its interval, whatever its column is called.
        const [endNs, durationNs] = [reportTime(row), row.number(at.duration) || 0];
        add(endNs, durationNs, this.#valuesAt.map(row.number));
        if (tellsLaunches && at.kernel >= 0 && !Number.isNaN(endNs))
          this.#extendLaunch(place, row, endNs - durationNs, endNs);
      };
    }
    const add = target.sheet({ ...described, kind });
    const labelAt = kind === 'stall' ? [at.address, at.offset, at.source, at.instruction] : [at.instance, at.compiled];
    return (row) => {
      if (row.number(at.lost) > 0) return this.#warnLost(row);
      const label = labelAt
        .map(row.cell)
        .filter((part) => !UNKNOWN.test(part))
        .join(' ');
      add({
        kernel: splitTile(row.cell(at.kernel < 0 ? at.function : at.kernel)).name,
        label,
        values: this.#valuesAt.map(row.number),
      });
      const [startNs, durationNs] = [reportTime(row), row.number(at.duration)];
      if (tellsLaunches && startNs + durationNs >= startNs)
        target.span(this.#launch(place, row, startNs, startNs + durationNs));
    };
  }

  #warnLost({ line }: Row): void {
    this.#report.target.warnings.add('lost', `Line ${line} was left out, as the driver lost its report (ReportLost).`);
  }

  #launch({ device, tile, provenance }: NumberedPlace, row: Row, startNs: number, endNs: number): Span<number> {
    const name = detached(row.cell(this.#at.kernel));
    return { device, tile, provenance, kind: kindOfCommand(name), name, startNs, endNs };
  }

  /** Samples that follow each other under one name and instance are one launch. Without instances, a pause ends it. */
  #extendLaunch(place: NumberedPlace, row: Row, startNs: number, endNs: number): void {
    const name = row.cell(this.#at.kernel);
    const instance = row.cell(this.#at.instance);
    const launch = this.#launches.get(place);
    if (launch?.name === name && launch.instance === instance && endNs >= launch.endNs) {
      const paused = instance === '' && startNs - launch.endNs > (endNs - startNs) / 2;
      if (!paused) return void (launch.endNs = endNs);
    }
    this.#endLaunch(place);
    const idle = name === '' || name.startsWith('NoKernel');
    if (!idle) this.#launches.set(place, { ...this.#launch(place, row, startNs, endNs), instance });
  }

  #endLaunch(place: NumberedPlace): void {
    const launch = this.#launches.get(place);
    this.#launches.delete(place);
    if (!launch) return;
    const { instance, ...span } = launch;
    const named = instance && { instance: isLaunchNumber(instance) ? Number(instance) : instance };
    this.#report.target.span({ ...span, details: { times: 'to the nearest sample', ...named } });
  }
}

export const unitrace: Format = {
  id: 'unitrace',
  title: 'unitrace or oneprof report',
  expects: 'a table of counters, stalls or timings, or a device timeline',
  detect: (head) => hasEventLines(head) || hasHeader(head, (header) => kindOf(header) !== undefined),
  async read(file, target) {
    const report = new Report(target);
    const events = new EventLines(target);
    await readDelimited(file, target.warnings, {
      // The other tables of a report are passed over.
      isHeader: (header) => kindOf(header) !== undefined || header[0] === keys.kernel || header[0] === 'function',
      looseColumn: keys.kernel,
      onHeader: (header) => report.readerOf(header),
      onLine(text, line) {
        const isEvent = events.read(text, line);
        report.hasIntervals ||= events.hasCommands;
        return isEvent;
      },
      onText(text) {
        // A spreadsheet takes a title for a formula, and may save its error instead.
        const isTitle = /^'?==.*==$|^#NAME\?$|^Err:\d+$/.test(text);
        if (isTitle) report.entitle(text);
        return isTitle;
      },
    });
    events.finish();
    report.finish();
  },
};
