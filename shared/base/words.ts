/** "A", "A and B", "A, B and C", or "A, B, C and 4 more". */
export function listed(names: string[], conjunction: 'and' | 'or' = 'and', most = 4): string {
  const shown = names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

export const quoted = (text: string): string => `"${text}"`;

/** Users' text with the characters replaced that could command a terminal or reorder a line. Line breaks and tabs stay. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');
