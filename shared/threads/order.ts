const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const WORD = 2 ** 32;

export function indices(length: number): Uint32Array {
  const all = new Uint32Array(length);
  for (let i = 0; i < length; i++) all[i] = i;
  return all;
}

/** `items` in order of `keys[item]`, which are whole and not negative. A radix sort: stable, and linear in time. */
export function sortedBy(items: Uint32Array, keys: Uint32Array | Float64Array): Uint32Array {
  let largest = 0;
  let isSorted = true;
  // The low 32 bits travel with each item, so that every pass reads memory in order.
  const low = new Uint32Array(items.length);
  for (let i = 0; i < items.length; i++) {
    const key = keys[items[i]];
    if (key < largest) isSorted = false;
    else largest = key;
    low[i] = key;
  }
  if (isSorted) return items;
  const sorted = radixSort(items.slice(), low, Math.min(32, Math.floor(Math.log2(largest)) + 1));
  return largest < WORD
    ? sorted
    : sortedBy(
        sorted,
        Float64Array.from(keys, (key) => Math.floor(key / WORD)),
      );
}

/** Overwrites both arrays. */
function radixSort(items: Uint32Array, keys: Uint32Array, bits: number): Uint32Array {
  let spareItems: Uint32Array = new Uint32Array(items.length);
  let spareKeys: Uint32Array = new Uint32Array(items.length);
  const next = new Uint32Array(DIGITS + 1);
  for (let shift = 0; shift < bits; shift += DIGIT_BITS) {
    next.fill(0);
    for (let i = 0; i < keys.length; i++) next[((keys[i] >>> shift) & (DIGITS - 1)) + 1]++;
    for (let digit = 1; digit < DIGITS; digit++) next[digit] += next[digit - 1];
    for (let i = 0; i < keys.length; i++) {
      const to = next[(keys[i] >>> shift) & (DIGITS - 1)]++;
      spareItems[to] = items[i];
      spareKeys[to] = keys[i];
    }
    [items, spareItems, keys, spareKeys] = [spareItems, items, spareKeys, keys];
  }
  return items;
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
  const sorted = keys ? sortedBy(items, keys) : items;
  const found: number[] = [];
  const bounds: number[] = [];
  for (let i = 0; i < sorted.length; i++) {
    const key = keys ? keys[sorted[i]] : 0;
    if (i > 0 && key === found[found.length - 1]) continue;
    found.push(key);
    bounds.push(i);
  }
  bounds.push(sorted.length);
  return { keys: Uint32Array.from(found), bounds: Uint32Array.from(bounds), items: sorted };
}

export function part({ items, bounds }: Partition, index: number): Uint32Array {
  return items.subarray(bounds[index], bounds[index + 1]);
}

/** `values[item]` for each item, ascending. The values are whole and not negative, as cycles are. */
export function sortedValues(items: Uint32Array, values: Float64Array): Float64Array {
  const order = items.length > DIGITS ? sortedBy(items, values) : items;
  const picked = new Float64Array(order.length);
  for (let i = 0; i < order.length; i++) picked[i] = values[order[i]];
  return items.length > DIGITS ? picked : picked.sort();
}
