// Deals a launch's work-groups out in another order, to see whether a slow one is slow for its work or for its turn.

const ID_FUNCTIONS = ['get_group_id', 'get_global_id', 'get_global_linear_id'];

/** A work-group that spins until an earlier one has finished would never end in another order. */
export function mayWaitForOthers(code: string[]): boolean {
  const text = code.join(' ');
  return /\b(volatile|atom(ic)?_\w+)\b/.test(text) && /\b(while|goto)\b|\bfor \( ;|; ;/.test(text);
}

/** The same text, in which the work-groups' ids start at `shifts` along each axis, and wrap around. */
export function reordered(text: string, shifts: number[]): string {
  const shift = shifts.map((by, axis) => `axis == ${axis} ? ${by} : `).join('');
  return `__attribute__((always_inline)) size_t zescope_get_group_id(uint axis) {
  const uint id = get_group_id(axis) + (${shift}0), count = get_num_groups(axis);
  return id < count ? id : id - count;
}
__attribute__((always_inline)) size_t zescope_get_global_id(uint axis) {
  return zescope_get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
__attribute__((always_inline)) size_t zescope_get_global_linear_id(void) {
  return zescope_get_global_id(0) + get_global_size(0) * (zescope_get_global_id(1) + get_global_size(1) * zescope_get_global_id(2));
}
${ID_FUNCTIONS.map((name) => `#undef ${name}\n#define ${name} zescope_${name}\n`).join('')}${text}`;
}
