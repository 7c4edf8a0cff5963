import type { IsaKernel, IsaLine } from '../../../../shared/kernels/isa/listing.ts';
import { SERIES_COLORS } from '../../../ui/canvas/palette.ts';

export interface SourceLine {
  line: number;
  text: string;
  /** Absent if the line has no code. */
  figures?: IsaLine;
}

export const colorOfLine = (line: number): string => `var(--series-${line % SERIES_COLORS})`;

export function sourceLines(source: string, { lines }: IsaKernel): SourceLine[] {
  const figures = new Map(lines.map((one) => [one.line, one]));
  return source.split('\n').map((text, index) => ({ line: index + 1, text, figures: figures.get(index + 1) }));
}

/** The nearest line of another version with the same text, or null if it has none. */
export function sameLineIn(other: string, source: string, line: number): number | null {
  const wanted = source.split('\n')[line - 1]?.trim();
  const same = other.split('\n').flatMap((text, index) => (text.trim() === wanted ? index + 1 : []));
  return same.sort((a, b) => Math.abs(a - line) - Math.abs(b - line)).at(0) ?? null;
}
