/** "A", "A and B", "A, B and C", or "A, B, C and 4 more". */
export function listed(names: string[], conjunction: 'and' | 'or' = 'and', most = 4): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

export const quoted = (text: string): string => `"${text}"`;
