// The buffer that probes write, in 32-bit words: a header, whose first word is the ticket counter, then the records.

export const HEADER_WORDS = 32;

/** `start` and `end` take two words. `timer` is the low word of a device-wide timer in nanoseconds. A ticket that is taken at the end counts from 1, so that 0 is none. */
export const RECORD = { start: 0, end: 2, location: 4, group: 5, ticket: 6, timer: 7, words: 8 } as const;

/**
 * Each region's words follow the record's own. `cycles` and `first`, the counter at the first entry, take two words.
 * On a GPU `cycles` is one float: not every GPU has 64-bit atomics, and floats order as their bits do.
 */
export const REGION = { count: 0, depth: 1, cycles: 2, first: 4, words: 6 } as const;

/** The lowest bit of each field of `location`. On an Intel GPU, the core is its EU's id and those of the levels above. */
export const LOCATION = { lanes: 0, slot: 6, core: 14, subslice: 19, dualSubslice: 23, slice: 27 } as const;

/** Padded, since a record's location is stored as one aligned uint4. */
export const recordWords = (regions: number): number => 4 * Math.ceil((RECORD.words + regions * REGION.words) / 4);
export const recordBufferBytes = (records: number, regions: number): number =>
  4 * (HEADER_WORDS + records * recordWords(regions));
