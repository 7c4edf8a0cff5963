import { untrack } from 'svelte';
import type * as z from 'zod';
import { decodeField, encodeField, formatAddress, parseAddress, type Address } from './address.ts';

/** Rewriting the address costs a frame, and browsers refuse to do it often. So a drag's changes wait for it to rest. */
const REST_MS = 350;

const HOME = ['live'];

function currentAddress(): Address {
  const address = parseAddress(location.hash);
  return address.path.length > 0 ? address : { ...address, path: HOME };
}

class Router {
  address = $state.raw<Address>(currentAddress());
  readonly #pathKey = $derived(JSON.stringify(this.address.path));
  /** The page, then the parts below it: `['recordings', id]`. */
  readonly path = $derived(JSON.parse(this.#pathKey) as string[]);
  #timer?: ReturnType<typeof setTimeout>;
  /** The fragment as we last left it. If it differs, the user has moved on and `hashchange` is about to say so. */
  #written = location.hash;

  constructor() {
    addEventListener('hashchange', () => this.#read());
  }

  /** The whole link to the present view. */
  get link(): string {
    return location.href.replace(/#.*/, '') + formatAddress(this.address);
  }

  /** Goes to a `href`, as a new entry in the history unless `replace` is set. */
  go(target: string, { replace = false } = {}): void {
    untrack(() => this.#write());
    history[replace ? 'replaceState' : 'pushState'](null, '', target);
    this.#read();
  }

  setField(name: string, text: string | undefined): void {
    const { path, fields } = untrack(() => this.address);
    if (fields[name] === text) return;
    const { [name]: _, ...others } = fields;
    this.address = { path, fields: text === undefined ? others : { ...fields, [name]: text } };
    if (this.#timer === undefined) queueMicrotask(() => this.#write());
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#write();
    }, REST_MS);
  }

  #read(): void {
    this.#written = location.hash;
    this.address = currentAddress();
  }

  #write(): void {
    const hash = formatAddress(this.address);
    if (location.hash !== this.#written || location.hash === hash) return;
    history.replaceState(null, '', hash);
    this.#written = location.hash;
  }
}

export const router = new Router();

/** A link to a view: `href(['recordings', id], { tab: 'threads' })`. */
export function href(path: string[], fields: Record<string, unknown> = {}): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return formatAddress({ path, fields: Object.fromEntries(given.map(([name, value]) => [name, encodeField(value)])) });
}

/**
 * State that lives in the URL, with a property to read, assign or bind for each field. Each schema needs a default or
 * must be optional. Replace arrays and objects whole. The components of one view must use different field names.
 */
export function urlState<Shape extends Record<string, z.ZodType>>(
  shape: Shape,
): { [Name in keyof Shape]: z.output<Shape[Name]> } {
  const state = {} as { [Name in keyof Shape]: z.output<Shape[Name]> };
  for (const [name, schema] of Object.entries(shape)) {
    const defaultText = encodeField(schema.parse(undefined));
    const text = $derived(router.address.fields[name]);
    const value = $derived(decodeField(schema, text));
    Object.defineProperty(state, name, {
      enumerable: true,
      get: () => value,
      set(next: unknown) {
        const nextText = encodeField(next);
        router.setField(name, nextText === defaultText ? undefined : nextText);
      },
    });
  }
  return state;
}
