import { toPlainJson } from '../../../../shared/protocol/json.ts';
import { remember } from '../../../../shared/base/remember.ts';
import { ROLE_EVENT, SPAN_FIELDS, TRUE_TIMES, type ProcessRole } from '../own-trace.ts';

export interface Slice {
  name: string;
  cat: string;
  startNs: number;
  endNs: number;
  args?: object;
  [SPAN_FIELDS]?: object;
}

type Value = number | bigint;

const jsonOf = (value: Value): string =>
  Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER ? String(Number(value)) : toPlainJson(value);

/** Perfetto drops what starts before zero, so that is drawn from zero on, and keeps its true times for the import. */
function timesOf(startNs: number, ns: number): object {
  const times = { ts: startNs / 1000, dur: ns / 1000 };
  return startNs >= 0 ? times : { ts: 0, dur: Math.max(0, startNs + ns) / 1000, [TRUE_TIMES]: times };
}

/** Writes the events of a Chrome trace. */
export class TraceEvents {
  readonly #write: (text: string) => void;
  readonly #threads = new Map<string, number>();
  #lastId = 0;
  #separator = '\n';

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  event(event: object): void {
    this.#add(toPlainJson(event));
  }

  /** Gives the way to write a counter's events. They are most of a trace, so their text is put together here. */
  counter(pid: number, name: string, keys: string[]): (startNs: number, ns: number, values: Value[]) => void {
    const head = `{"ph":"C","name":${JSON.stringify(name)},"pid":${pid}`;
    const labels = keys.map((key) => `${JSON.stringify(key)}:`);
    return (startNs, ns, values) => {
      const args = values.reduce<string>(
        (text, value, at) => (Number.isNaN(value) ? text : `${text}${text && ','}${labels[at]}${jsonOf(value)}`),
        '',
      );
      this.#add(`${head},${JSON.stringify(timesOf(startNs, ns)).slice(1, -1)},"args":{${args}}}`);
    };
  }

  process(name: string, role: ProcessRole): number {
    const pid = ++this.#lastId;
    this.event({ ph: 'M', name: ROLE_EVENT, pid, args: role });
    this.event({ ph: 'M', name: 'process_name', pid, args: { name } });
    return pid;
  }

  /** Returns the lane's `tid`. */
  slice(pid: number, lane: string, { startNs, endNs, ...slice }: Slice): number {
    const tid = remember(this.#threads, `${pid} ${lane}`, () => {
      this.event({ ph: 'M', name: 'thread_name', pid, tid: ++this.#lastId, args: { name: lane } });
      return this.#lastId;
    });
    this.event({ ph: 'X', pid, tid, ...timesOf(startNs, endNs - startNs), ...slice });
    return tid;
  }

  #add(json: string): void {
    this.#write(this.#separator + json);
    this.#separator = ',\n';
  }
}
