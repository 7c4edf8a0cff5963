// What the events of other tools' Chrome traces are, and how a launch is tied to its work.
import { importLimits } from '../../../../shared/base/limits.ts';
import { remember } from '../../../../shared/base/remember.ts';
import type { Span, SpanRole } from '../../../../shared/model/sink.ts';
import { isFrameworkRange, roleOfCall, roleOfRange } from '../../../../shared/trace/roles.ts';
import { refuseAbove } from '../limits.ts';
import { textIn, type JsonObject } from '../text/json-values.ts';

/** Kineto's events about itself, Python's call stack, and its copies of ranges on the GPU's tracks. */
const NO_ROLE = /^(python_function|Trace|overhead|gpu_user_annotation)$/;
const IDS_PER_SCOPE = 2 ** 32;

export function hostRole(category: string, name: string, isKineto: boolean): SpanRole | undefined {
  if (NO_ROLE.test(category)) return undefined;
  if (category === 'collective_comm') return 'communication';
  if (category === 'user_annotation') return roleOfRange(name);
  if (/(runtime|driver)$/i.test(category)) return roleOfCall(name) ?? 'call';
  // Older versions of Kineto file steps and ranges with the operators. unitrace has one category for calls and ranges.
  if (isKineto && /^(cpu_op|Operator)$/.test(category) && !/^ProfilerStep#|\(dynamo_timed\)$/.test(name))
    return isFrameworkRange(name) ? 'range' : 'operator';
  return roleOfCall(name) ?? roleOfRange(name);
}

/** CUDA names a copy `Memcpy HtoD (Pageable -> Device)`. Intel's tools write `M2D`, where M is the system's memory. */
export function copyDetails(name: string): Span['details'] {
  if (/Mem(set|oryFill)|FillBuffer|MemFill/.test(name)) return { direction: 'fill' };
  if (/^clEnqueue(Read|Write)/.test(name))
    return { direction: name.includes('Read') ? 'device to host' : 'host to device' };
  const [, from, to] = /\b([HDMS])(?:to|2)([HDMS])\b/.exec(name) ?? [];
  if (!from) return undefined;
  const side = (letter: string): string => (letter === 'D' ? 'device' : 'host');
  const kinds = from + to;
  const memory =
    /Pageable/.test(name) || kinds.includes('M')
      ? 'pageable'
      : kinds.includes('S')
        ? 'shared'
        : kinds === 'DD'
          ? 'device'
          : 'pinned';
  return { direction: `${side(from)} to ${side(to)}`, memory };
}

/** Ids count from the start in each process, so each gets a range of correlations of its own, from a base. */
export class Correlations {
  readonly #scopes = new Map<string, number>();

  baseOf(scope: string): number {
    refuseAbove(this.#scopes.size, importLimits.names, 'processes and threads');
    return remember(this.#scopes, scope, () => this.#scopes.size + 1) * IDS_PER_SCOPE;
  }

  /** unitrace's category is `Flow_H2D_<id>_<rank or process>`. Its other flows lead to the calls that waited. */
  baseOfFlow({ cat }: JsonObject): number | undefined {
    const [, kind, process] = /^(\w*H2D)_\d+_(\d+)$/.exec(textIn(cat)) ?? [];
    return kind ? this.baseOf(`${kind}_${process}`) : undefined;
  }
}

/** 0 for none. With a base of 0, the id is a correlation as it is. */
export function correlationOf(base: number, id: number): number {
  if (base === 0) return Number.isSafeInteger(id) && id > 0 ? id : 0;
  // onetrace gives a launch's stages ids such as 12.1, which this cuts off, as it does what is beyond the scope.
  return id >= 0 ? base + (id >>> 0) : 0;
}
