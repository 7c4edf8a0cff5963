import { gapDescription } from '../../../storage/descriptions.ts';
import { spanDescription } from '../schemas.ts';
import {
  ROLE_EVENT,
  ROW_EVENT,
  SPAN_FIELDS,
  TRUE_TIMES,
  counterKey,
  processRole,
  type ProcessRole,
} from '../own-trace.ts';
import { isObject, numberIn, type JsonObject } from '../text/json-values.ts';
import { ThreadTableBuilder, threadColumnNames } from '../thread-columns.ts';
import { checked, isComplete, typedValue } from './own-values.ts';
import type { ImportTarget } from './target.ts';

type EventReader = (event: JsonObject, args: JsonObject) => void;

function timesOf(event: JsonObject): { startNs: number; endNs: number } {
  const { ts, dur } = isObject(event[TRUE_TIMES]) ? event[TRUE_TIMES] : event;
  const startNs = Math.round(numberIn(ts) * 1000);
  return { startNs, endNs: startNs + Math.round(numberIn(dur) * 1000) };
}

const counterIn = (value: unknown): bigint =>
  typeof value === 'string' && /^\d{1,20}$/.test(value) ? BigInt(value) : 0n;

/** Reads the events of the processes that our own export has described. */
export class OwnEvents {
  readonly #target: ImportTarget;
  readonly #readers = new Map<unknown, EventReader>();
  #finishThreads?: () => void;

  constructor(target: ImportTarget) {
    this.#target = target;
  }

  /** Whether its process is one that has been described, or it describes one. */
  has({ ph, name, pid }: JsonObject): boolean {
    return this.#readers.has(pid) || (ph === 'M' && name === ROLE_EVENT);
  }

  read(event: JsonObject): void {
    if (event.ph === 'M' && event.name === ROLE_EVENT)
      this.#readers.set(event.pid, this.#readerFor(checked(processRole, event.args, 'A process')));
    else if (event.ph !== 'M' || event.name === ROW_EVENT)
      this.#readers.get(event.pid)!(event, isObject(event.args) ? event.args : {});
  }

  finish(): void {
    this.#finishThreads?.();
  }

  #readerFor(process: ProcessRole): EventReader {
    const target = this.#target;
    switch (process.role) {
      case 'origin':
        target.start(BigInt(process.wallNs));
        return () => {};
      case 'derived':
        return () => {};
      case 'table': {
        const add = target.table(process.table);
        const keys = process.table.columns.map(counterKey);
        return (event, args) => {
          const { startNs, endNs } = timesOf(event);
          const values = process.table.columns.map((column, index) => {
            const value = args[keys[index]];
            return typedValue(column, typeof value === 'string' ? value : '', numberIn(value));
          });
          if (isComplete(values)) add(endNs, endNs - startNs, values);
          else target.warnings.add('count', 'A sample was left out, as one of its counts is missing.');
        };
      }
      case 'sheet': {
        const add = target.sheet(process.sheet);
        return (_event, { kernel, label, values }) => {
          if (typeof kernel !== 'string' || typeof label !== 'string' || !Array.isArray(values)) return;
          add({ kernel, label, values: process.sheet.columns.map((_, index) => numberIn(values[index])) });
        };
      }
      case 'spans':
        return (event) => {
          if (event.ph !== 'X') return;
          const { role, correlation } = isObject(event[SPAN_FIELDS]) ? event[SPAN_FIELDS] : ({} as JsonObject);
          const span = checked(
            spanDescription,
            { ...process.track, name: event.name, role, correlation, details: event.args },
            'An event',
          );
          target.span({ ...span, ...timesOf(event) });
        };
      case 'gaps':
        return (event, args) => target.gap({ ...checked(gapDescription, args, 'A gap'), ...timesOf(event) });
      case 'threads': {
        const builder = new ThreadTableBuilder();
        const { provenance, cyclesPerSecond } = process;
        this.#finishThreads = () => target.threads({ ...builder.finish(provenance, target.warnings), cyclesPerSecond });
        return (_event, args) =>
          builder.add(counterIn(args.start), counterIn(args.end), threadColumnNames, (name) => numberIn(args[name]));
      }
    }
  }
}
