const NARROWEST_COLUMN = 8;

/** Users' text with the characters that could command a terminal replaced. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** Aligned columns. On a terminal the widest ones are cut to fit; `alignRight` lists columns by position. */
export function formatTable(header: string[], rows: (string | number)[][], alignRight: number[] = []): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => printable(String(cell)).replace(/[\n\t]/g, ' ')));
  const widths = header.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const room = (process.stdout.columns || Infinity) - 2 * (header.length - 1);
  for (let excess = widths.reduce((sum, width) => sum + width, 0) - room; excess > 0; excess--) {
    const widest = widths.indexOf(Math.max(...widths));
    if (widths[widest] <= NARROWEST_COLUMN) break;
    widths[widest]--;
  }
  const fit = (cell: string, column: number): string => {
    const width = widths[column];
    if (cell.length > width) return `${cell.slice(0, width - 1)}…`;
    return alignRight.includes(column) ? cell.padStart(width) : cell.padEnd(width);
  };
  return cells.map((row) => row.map(fit).join('  ').trimEnd()).join('\n');
}

/** For `command.addHelpText('after', …)`. */
export function examples(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? 's' : ''}:\n${commands.map((command) => `  ${command}`).join('\n')}`;
}
