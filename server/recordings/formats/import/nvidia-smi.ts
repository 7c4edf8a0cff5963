// `nvidia-smi --query-gpu=… --format=csv`, with or without units in its cells.
import { ZescopeError } from '../../../../shared/base/errors.ts';
import { columnKey } from '../text/cells.ts';
import { hasHeader, readDelimited, type Row } from '../text/delimited.ts';
import { detached } from '../text/text-file.ts';
import { Warnings } from '../warnings.ts';
import { ClockTimes } from './clock-times.ts';
import { numberedPlace } from './columns.ts';
import type { Format } from './format.ts';
import { readSensorLog, type LogLayout } from './sensor-log.ts';

const FIELD = /^(utilization|memory|power|temperature|clocks\w*|fan|pcie)\.[a-z.]+(\[.*\])?$/;
const REASON = /^clocks(?:throttle|event)reasons\.(\w+)$/;
const NOT_A_SERIES =
  /^(|timestamp|index|count|(gpu)?(name|uuid|serial|busid)|pstate|power\.management|\w+active|(pci|inforom)\..*)$|mode|version|^gom|reasons\./;
/** Those that tell GPUs apart, the best first. */
const IDS = ['index', 'pci.busid', 'gpubusid', 'uuid', 'gpuuuid', 'serial', 'gpuserial'];
/** The bits of the `active` mask, lowest first. An empty name explains a low clock that nothing is forcing down. */
const MASK = [
  '',
  '',
  'sw_power_cap',
  'hw_slowdown',
  'sync_boost',
  'sw_thermal_slowdown',
  'hw_thermal_slowdown',
  'hw_power_brake_slowdown',
];
const MOST_GPUS = 16;
/** The rows that one query gives for several GPUs are closer together than this. */
const ROUND_NS = 50e6;

/** xpu-smi 2 has the same fields, with a DeviceId or with its units in round brackets. */
const isHeader = (keys: string[]): boolean =>
  keys.some((key) => FIELD.test(key)) && !keys.some((key) => key === 'deviceid' || key.endsWith(')'));

function throttleReader(keys: string[]): (row: Row) => string {
  const reasons = keys.map((key) => REASON.exec(key)?.[1]);
  const columns = MASK.map((reason) => reasons.indexOf(columnKey(reason)));
  const maskAt = reasons.indexOf('active');
  return ({ cell }) =>
    MASK.filter((reason, bit) => {
      return reason && (Number(cell(maskAt)) & (1 << bit) || /^active$/i.test(cell(columns[bit])));
    }).join(', ');
}

/** With no column that tells GPUs apart, several show only as rows that come in bursts. */
class Bursts {
  readonly #clock = new ClockTimes(new Warnings());
  readonly #last = new Map<string, { ns: number; stepNs: number }>();
  #rows = 0;
  #bursts = 0;

  add(name: string, time: string): void {
    const [ns, last] = [this.#clock.next(time), this.#last.get(name)];
    const stepNs = ns - (last?.ns ?? NaN);
    this.#rows++;
    if (last && last.stepNs < ROUND_NS && stepNs > Math.max(10 * last.stepNs, ROUND_NS)) this.#bursts++;
    this.#last.set(name, { ns, stepNs });
  }

  refuseSeveral(): void {
    if (this.#bursts === 0 || 2 * MOST_GPUS * this.#bursts < this.#rows) return;
    throw new ZescopeError(
      'input',
      'The log has several rows for one time, and no column that says which GPU each is from.',
      {
        fix: 'Add index to --query-gpu, or choose one GPU with --id.',
      },
    );
  }
}

function layoutOf(names: string[], bursts: Bursts): LogLayout {
  const keys = names.map(columnKey);
  const [timeAt, nameAt] = [keys.indexOf('timestamp'), keys.findIndex((key) => /^(gpu)?name$/.test(key))];
  const idAt = IDS.map((id) => keys.indexOf(id)).find((at) => at >= 0);
  return {
    group: 'nvidia-smi',
    names,
    timeAt,
    valuesAt: keys.flatMap((key, index) => (NOT_A_SERIES.test(key) ? [] : [index])),
    placeOf({ cell, number }) {
      const name = detached(cell(nameAt));
      if (idAt === undefined) bursts.add(name, cell(timeAt));
      const id =
        idAt === undefined ? name || '0' : keys[idAt] === 'index' ? String(number(idAt)) : detached(cell(idAt));
      if (id === '' || id === 'NaN') return undefined;
      return { ...numberedPlace(0, NaN), device: id, deviceName: name || `Device ${id}` };
    },
    throttleOf: throttleReader(keys),
  };
}

export const nvidiaSmi: Format = {
  id: 'nvidia-smi',
  title: 'nvidia-smi log',
  expects: 'a header with fields of --query-gpu, such as utilization.gpu',
  detect: (head) => hasHeader(head, isHeader),
  async read(file, target) {
    const bursts = new Bursts();
    await readSensorLog(target, (begin) =>
      readDelimited(file, target.warnings, { isHeader, onHeader: ({ names }) => begin(layoutOf(names, bursts)) }),
    );
    bursts.refuseSeveral();
  },
};
