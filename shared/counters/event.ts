import { ZescopeError } from '../base/errors.ts';

const COMPONENT = 'intel_gpu';
const FORM = 'An event is [intel_gpu:::][Group.]Metric[:device=N][:tile=N], or the name of a group or a preset.';

/** An event in PAPI's form. With no `group`, `name` may be a metric, a group or a preset. */
export interface EventName {
  group?: string;
  name: string;
  device?: number;
  tile?: number;
}

export function parseEvent(text: string): EventName {
  const refuse = (cause: string): ZescopeError =>
    new ZescopeError('input', `"${text}" is not an event: ${cause}.`, { fix: FORM });

  const [body, component, ...surplus] = text.trim().split(':::').reverse();
  if (surplus.length > 0 || (component !== undefined && component !== COMPONENT)) {
    throw refuse(`the only component is ${COMPONENT}`);
  }
  const [path, ...qualifiers] = body.split(':');
  const dot = path.indexOf('.');
  const event: EventName = dot < 0 ? { name: path } : { group: path.slice(0, dot), name: path.slice(dot + 1) };
  if (event.name === '' || event.group === '') throw refuse('a name is missing');

  for (const qualifier of qualifiers) {
    const [key] = qualifier.split('=');
    if (key !== 'device' && key !== 'tile') throw refuse(`the qualifiers are device and tile, not "${key}"`);
    const value = qualifier.slice(key.length + 1);
    if (!/^\d{1,6}$/.test(value)) throw refuse(`${key} needs a whole number, as in ${key}=0`);
    if (event[key] !== undefined && event[key] !== Number(value)) throw refuse(`it names two ${key}s`);
    event[key] = Number(value);
  }
  return event;
}

export function formatEvent({ group, name, device, tile }: EventName): string {
  const qualifiers = (device === undefined ? '' : `:device=${device}`) + (tile === undefined ? '' : `:tile=${tile}`);
  return (group === undefined ? name : `${group}.${name}`) + qualifiers;
}
