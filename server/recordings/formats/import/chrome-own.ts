import type { SpanType } from '../../../../shared/model/sink.ts';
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
import { valueOf, type Shape, type ShapeReader } from '../text/json-shape.ts';
import { isObject, numberIn, type JsonObject } from '../text/json-values.ts';
import { ThreadTableBuilder, threadColumnNames } from '../thread-columns.ts';
import { isOwnNumber } from './chrome-types.ts';
import { checked, isComplete, typedValue } from './own-values.ts';
import type { ImportTarget } from './target.ts';

type EventReader = (event: JsonObject, args: JsonObject) => void;
type Described<Role> = Extract<ProcessRole, { role: Role }>;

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
  /** By process. */
  readonly #readers = new Map<unknown, (shape: Shape) => ShapeReader | undefined>();
  #finishThreads?: () => void;

  constructor(target: ImportTarget) {
    this.#target = target;
  }

  /** Whether its process is one that has been described, or it describes one. */
  has({ ph, name, pid }: JsonObject): boolean {
    return this.#readers.has(pid) || (ph === 'M' && name === ROLE_EVENT);
  }

  readerOf(shape: Shape): ShapeReader | undefined {
    const { ph, name, pid } = shape.object;
    if (ph !== 'M' || name === ROW_EVENT) return this.#readers.get(pid)!(shape);
    return name === ROLE_EVENT ? (tape, from) => this.#describe(shape.filled(tape, from)) : undefined;
  }

  finish(): void {
    this.#finishThreads?.();
  }

  #describe({ pid, args }: JsonObject): void {
    const process = checked(processRole, args, 'A process');
    if (process.role === 'spans') return void this.#readers.set(pid, (shape) => this.#spanReader(process, shape));
    const read = this.#readerFor(process);
    this.#readers.set(pid, (shape) => (tape, from) => {
      const event = shape.filled(tape, from);
      read(event, isObject(event.args) ? event.args : {});
    });
  }

  /** A trace has millions of these, so only the first of a shape is checked in full. */
  #spanReader({ track }: Described<'spans'>, shape: Shape): ShapeReader | undefined {
    const event = shape.object;
    if (event.ph !== 'X') return undefined;
    const fields = isObject(event[SPAN_FIELDS]) ? event[SPAN_FIELDS] : {};
    const check = (): SpanType => {
      const given = { name: event.name, role: fields.role, correlation: fields.correlation, details: event.args };
      const { correlation, ...type } = checked(spanDescription, { ...track, ...given }, 'An event');
      return type;
    };
    const type = check();
    const pattern = type.details ?? {};
    const keys = Object.keys(pattern).filter((key) => isOwnNumber(key, pattern[key]));
    for (const key of keys) pattern[key] = null;
    const details = keys.map((key) => shape.field(key, event.args as JsonObject));
    const numbers = new Float64Array(keys.length);
    const correlation = fields.correlation === undefined ? undefined : shape.field('correlation', fields);
    return (tape, from) => {
      const { startNs, endNs } = timesOf(shape.filled(tape, from));
      const id = correlation && valueOf(correlation, tape, from);
      if (id !== undefined && !(Number.isSafeInteger(id) && id > 0)) check();
      for (let at = 0; at < numbers.length; at++) numbers[at] = valueOf(details[at], tape, from);
      this.#target.typedSpan(type, startNs, endNs, id, numbers);
    };
  }

  #readerFor(process: Exclude<ProcessRole, Described<'spans'>>): EventReader {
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
      case 'gaps':
        return (event, args) => target.gap({ ...checked(gapDescription, args, 'A gap'), ...timesOf(event) });
      case 'threads': {
        const builder = new ThreadTableBuilder();
        const { provenance, cyclesPerSecond, stitched } = process;
        this.#finishThreads = () =>
          target.threads({
            ...builder.finish(provenance, target.warnings),
            cyclesPerSecond,
            ...(stitched && { stitched }),
          });
        return (_event, args) =>
          builder.add(counterIn(args.start), counterIn(args.end), threadColumnNames, (name) => numberIn(args[name]));
      }
    }
  }
}
