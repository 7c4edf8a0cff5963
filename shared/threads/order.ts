// Sorting and splitting records by a column, in time linear in their number.
// Here and in the rest of the analysis, loops over records are counted ones: callbacks cost several times as much.
const MAX_DIGIT_BITS = 11;
const WORD = 2 ** 32;
/** With fewer items than this, counting digits costs more than comparing. */
const FEW_ITEMS = 64;

type Keys = Uint32Array | Float64Array;

export function indices(length: number): Uint32Array {
  const all = new Uint32Array(length);
  for (let i = 0; i < length; i++) all[i] = i;
  return all;
}

/** `values[item]` for each item. */
export function valuesOf(items: Uint32Array, values: Keys): Float64Array {
  const picked = new Float64Array(items.length);
  for (let k = 0; k < items.length; k++) picked[k] = values[items[k]];
  return picked;
}

/** The items whose place in `mask` holds `flag`. */
export function masked(items: Uint32Array, mask: Uint8Array, flag: 0 | 1 = 1): Uint32Array {
  const kept = new Uint32Array(items.length);
  let count = 0;
  for (let k = 0; k < items.length; k++) {
    kept[count] = items[k];
    count += 1 ^ flag ^ mask[items[k]];
  }
  return kept.subarray(0, count);
}

function isSorted(items: Uint32Array, keys: Keys): boolean {
  for (let k = 1; k < items.length; k++) if (keys[items[k]] < keys[items[k - 1]]) return false;
  return true;
}

/** `items` in order of `keys[item]`, which are whole and not negative. A radix sort, and stable. */
export function sortedBy(items: Uint32Array, keys: Keys): Uint32Array {
  if (items.length < FEW_ITEMS) return items.toSorted((a, b) => keys[a] - keys[b]);
  if (isSorted(items, keys)) return items;
  // A word of the key travels with each item, so that every pass reads memory in order.
  const words = new Uint32Array(items.length);
  let largest = 0;
  for (let k = 0; k < items.length; k++) {
    const key = keys[items[k]];
    if (key > largest) largest = key;
    words[k] = key;
  }
  let sorted = radixSort(items, words, largest);
  for (let unit = WORD; unit <= largest; unit *= WORD) {
    for (let k = 0; k < items.length; k++) words[k] = keys[sorted[k]] / unit;
    sorted = radixSort(sorted, words, largest / unit);
  }
  return sorted;
}

interface Keyed {
  items: Uint32Array;
  keys: Uint32Array;
}

/** Overwrites `keys`. */
function radixSort(items: Uint32Array, keys: Uint32Array, largest: number): Uint32Array {
  const bits = 32 - Math.clz32(Math.min(largest, WORD - 1));
  const digitBits = Math.ceil(bits / Math.ceil(bits / MAX_DIGIT_BITS));
  let from: Keyed = { items, keys };
  let to: Keyed = { items, keys: new Uint32Array(keys.length) };
  for (let shift = 0; shift < bits; shift += digitBits) {
    if (to.items === items) to.items = new Uint32Array(items.length);
    sortByDigit(from, to, shift, (1 << digitBits) - 1);
    [from, to] = [to, from];
  }
  return from.items;
}

function sortByDigit(
  { items, keys }: Keyed,
  { items: toItems, keys: toKeys }: Keyed,
  shift: number,
  mask: number,
): void {
  const next = new Int32Array(mask + 2);
  for (let k = 0; k < keys.length; k++) next[((keys[k] >>> shift) & mask) + 1]++;
  for (let digit = 1; digit <= mask; digit++) next[digit] += next[digit - 1];
  for (let k = 0; k < keys.length; k++) {
    const at = next[(keys[k] >>> shift) & mask]++;
    toItems[at] = items[k];
    toKeys[at] = keys[k];
  }
}

/** Items split by a key. Part `p` is `items[bounds[p]]` up to `items[bounds[p + 1]]`. */
export interface Partition {
  /** Each part's key, ascending. */
  keys: Uint32Array;
  bounds: Uint32Array;
  items: Uint32Array;
}

/** Items keep their order within a part. With no keys there is one part, whose key is 0. */
export function partition(items: Uint32Array, keys: Uint32Array | undefined): Partition {
  if (items.length === 0) return { keys: Uint32Array.of(), bounds: Uint32Array.of(0), items };
  if (!keys) return { keys: Uint32Array.of(0), bounds: Uint32Array.of(0, items.length), items };
  if (isSorted(items, keys)) return splitSorted(items, keys);
  // Reading the whole column in order is quicker than reading the items' keys, unless those are few.
  const largest = 4 * items.length < keys.length ? largestIn(valuesOf(items, keys)) : largestIn(keys);
  return largest < 2 * items.length ? splitByCounting(items, keys, largest) : splitSorted(sortedBy(items, keys), keys);
}

function largestIn(keys: Keys): number {
  let largest = 0;
  for (let k = 0; k < keys.length; k++) if (keys[k] > largest) largest = keys[k];
  return largest;
}

function splitByCounting(items: Uint32Array, keys: Uint32Array, largest: number): Partition {
  const next = new Uint32Array(largest + 1);
  let parts = 0;
  for (let k = 0; k < items.length; k++) if (next[keys[items[k]]]++ === 0) parts++;

  const [found, bounds, split] = [parts, parts + 1, items.length].map((length) => new Uint32Array(length));
  for (let key = 0, p = 0; key <= largest; key++) {
    if (next[key] === 0) continue;
    found[p] = key;
    bounds[p + 1] = bounds[p] + next[key];
    next[key] = bounds[p++];
  }
  for (let k = 0; k < items.length; k++) split[next[keys[items[k]]]++] = items[k];
  return { keys: found, bounds, items: split };
}

function splitSorted(items: Uint32Array, keys: Uint32Array): Partition {
  const found = new Uint32Array(items.length);
  const bounds = new Uint32Array(items.length + 1);
  let parts = 0;
  for (let k = 0; k < items.length; k++) {
    if (k === 0 || keys[items[k]] !== found[parts - 1]) found[parts++] = keys[items[k]];
    bounds[parts] = k + 1;
  }
  return { keys: found.subarray(0, parts), bounds: bounds.subarray(0, parts + 1), items };
}

export function part({ items, bounds }: Partition, index: number): Uint32Array {
  return items.subarray(bounds[index], bounds[index + 1]);
}

/** A column of `length` that gives each item's part. */
export function partNumbers({ keys, bounds, items }: Partition, length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let p = 0; p < keys.length; p++) for (let k = bounds[p]; k < bounds[p + 1]; k++) numbers[items[k]] = p;
  return numbers;
}
