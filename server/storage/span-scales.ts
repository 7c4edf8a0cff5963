/**
 * A span is filed under the first scale s for which it lasts at most 2^s ns, so those that overlap a range are found by
 * their starts alone. At each scale from its own up it is also counted in a cell 2^s ns wide, and a view too wide to
 * show it reads the cell instead.
 */
export const CELL_SCALES = [18, 21, 24, 27, 30, 33, 36, 39];
/** For spans longer than any cell, and for those that may yet be replaced. These are always read one by one. */
export const UNBOUNDED_SCALE = 64;

export function scaleOf(durationNs: number): number {
  return CELL_SCALES.find((scale) => durationNs <= 2 ** scale) ?? UNBOUNDED_SCALE;
}
