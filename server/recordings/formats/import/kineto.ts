// The counters in PyTorch's traces, which its profiler, Kineto, writes as if they were kernels.
import { remember } from '../../../../shared/base/remember.ts';
import { aggregationOf, normalUnit } from '../../../../shared/counters/aggregation.ts';
import type { SheetRow } from '../../../../shared/recordings/sheet.ts';
import { isObject, textIn, type JsonObject } from '../text/json-values.ts';
import { importedColumns } from './columns.ts';
import { GrowingTable, type NamedValue } from './growing-table.ts';
import type { ImportTarget } from './target.ts';

const GROUP = 'Kernel metrics';
const NOT_A_COUNTER = /^(kernel_id|queue|.* .*)$/;

export const isKinetoCounters = ({ cat, name }: JsonObject): boolean =>
  cat === 'xpu_scope_profiler' ||
  cat === 'cuda_profiler_range' ||
  (cat === 'kernel' && textIn(name).startsWith('metrics: '));

function countersIn({ args }: JsonObject): NamedValue[] {
  return Object.entries(isObject(args) ? args : {}).flatMap(([key, value]) => {
    const [name, unit = ''] = key.split('::');
    if (NOT_A_COUNTER.test(name) || typeof value === 'string') return [];
    return { name, unit: normalUnit(unit), aggregation: aggregationOf({ name, unit }), value: Number(value ?? NaN) };
  });
}

export class KinetoCounters {
  readonly #target: ImportTarget;
  readonly #tables = new Map<string, GrowingTable>();
  readonly #sheets = new Map<string, (row: SheetRow) => void>();

  constructor(target: ImportTarget) {
    this.#target = target;
  }

  get hasRanges(): boolean {
    return this.#sheets.size > 0;
  }

  read(event: JsonObject, device: string, startNs: number, durationNs: number): void {
    // These repeat the values of the event before them, and then close each with a zero that was not measured.
    if (event.cat === 'xpu_scope_profiler') return;
    const described = { device, deviceName: device, tile: null, group: GROUP, provenance: 'imported' } as const;
    const counters = countersIn(event);
    if (event.cat === 'kernel') {
      const table = remember(this.#tables, device, () => {
        return new GrowingTable(this.#target, { ...described, kind: 'counters', periodNs: null });
      });
      // The event starts 1 ns before its kernel, and ends 1 ns after it.
      const ns = Math.max(0, durationNs - 2);
      return table.add(startNs + 1 + ns, ns, counters);
    }
    // CUPTI replays these kernels, and Kineto gives each an equal share of the whole trace as its time.
    this.#target.warnings.once(
      'ranges',
      'The range profiler does not time kernels, so they have counters but no times.',
    );
    const add = remember(this.#sheets, `${device} ${counters.map(({ name }) => name).join()}`, () => {
      const columns = importedColumns(counters.map(({ value, ...column }) => column));
      return this.#target.sheet({ ...described, kind: 'per-kernel', columns });
    });
    add({ kernel: textIn(event.name), label: '', values: counters.map(({ value }) => value) });
  }
}
