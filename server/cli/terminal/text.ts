import { wrapAnsi } from 'fast-wrap-ansi';
import stringWidth from 'fast-string-width';
import { printable } from '../../../shared/base/words.ts';

/** A line's label or indentation, under which its continuation is not written. */
const LEAD = /^# +|^.{0,30} {2}(?=\S)/;

/** Infinite for a pipe or a file, whose lines are never broken. */
export const widthOf = (stream: NodeJS.WriteStream): number => stream.columns || Infinity;

/** Breaks a line at spaces. A longer word stays whole, as a URL must to be copied, unless `breakWords` is set. */
export function wrap(line: string, width: number, { breakWords = false } = {}): string[] {
  return stringWidth(line) <= width ? [line] : wrapAnsi(line, Math.max(width, 1), { hard: breakWords }).split('\n');
}

/** `text` after `lead`, with each further line after `indent`. */
export function hanging(lead: string, text: string, width: number, indent = ' '.repeat(stringWidth(lead))): string {
  return lead + wrap(text, width - stringWidth(lead)).join(`\n${indent}`);
}

function fitLine(line: string, width: number): string {
  const [lead] = LEAD.exec(line) ?? [''];
  return hanging(lead, line.slice(lead.length), width, lead.startsWith('# ') ? lead : undefined);
}

/** Writes lines that are safe for a terminal, and that fit it if the stream is one. */
export function print(stream: NodeJS.WriteStream, text: string): void {
  const lines = printable(text).split('\n');
  stream.write(`${lines.map((line) => fitLine(line, widthOf(stream))).join('\n')}\n`);
}

/** Those that have something to say, with an empty line between them. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** In local time, as `2026-01-05 03:12:44`, which is how Swedish writes it. */
export const formatMoment = (moment: string | number): string => new Date(moment).toLocaleString('sv');
