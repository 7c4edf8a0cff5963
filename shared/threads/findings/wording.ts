const grouped = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });

export const whole = (value: number): string => grouped.format(value);
export const percent = (fraction: number): string => `${Math.round(fraction * 100)}%`;
export const counted = (count: number, noun: string): string => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The first few ids, and how many more there are. */
export function someOf(ids: number[], shown = 6): string {
  const rest = ids.length - shown;
  return ids.slice(0, shown).join(', ') + (rest > 0 ? ` and ${whole(rest)} more` : '');
}
