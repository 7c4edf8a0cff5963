import type { SweepPoint } from '../../../../shared/kernels/result.ts';
import { sizesText } from '../draft/content.ts';

const USUAL_LOCALS = ['32 64 128 256', '8,8 16,8 16,16 32,8', '4,4,4 8,4,4 8,8,4'];

export const usualLocals = (dimensions: number): string => USUAL_LOCALS[dimensions - 1];

/** Spaces or semicolons part the sizes, since commas part the dimensions of one. */
export function parseLocals(text: string): string[] {
  return text
    .replace(/\s*,\s*/g, ',')
    .replace(/(?<=\d)[x×](?=\d)/g, ',')
    .split(/[\s;]+/)
    .filter(Boolean);
}

/** Leaves out the names that were given no values. */
export function parseDefines(texts: Record<string, string>): Record<string, string[]> {
  const lists = Object.entries(texts).map(([name, text]) => [name, text.split(/[\s,;]+/).filter(Boolean)] as const);
  return Object.fromEntries(lists.filter(([, values]) => values.length > 0));
}

/** A point that failed before its local size was known is named by what was asked for. */
export function pointName({ local, localExpression, defines }: SweepPoint): string {
  const sizes = local?.join('×') ?? sizesText(localExpression);
  return [sizes, ...Object.entries(defines).map(([name, value]) => `${name}=${value}`)].join(' ').trim();
}
