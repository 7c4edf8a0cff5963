import path from 'node:path';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Diagnostic, LaunchProblem, Suggestion } from '../../../shared/kernels/diagnostics.ts';
import { cleanSource } from '../../../shared/base/text.ts';
import type { Token } from './tokens.ts';

const MAX_DIAGNOSTICS = 100;
const ERRORS_IN_MESSAGE = 10;
/** clang puts the severity after the location, and PoCL before it. */
const MESSAGE =
  /^(?:(?<early>error|warning): )?(?:(?<file>[^:\n]+):(?<line>\d+):(?<column>\d+)(?: <[^>]*>)?: )?(?:(?:fatal )?(?<late>error|warning): )?(?<message>.+)$/gm;

/** All that Intel's CPU runtime says of a function that is declared and never defined. */
const UNDEFINED_SYMBOLS = /^.*Symbols not found: \[ (.*) \].*/m;
const NOT_DEFINED = 'error: neither the source nor this device defines $1';

/** The messages in a compiler's log. Those that repeat are folded into the first. */
export function parseLog(log: string): Diagnostic[] {
  const folded = new Map<string, Diagnostic>();
  for (const match of log.replace(UNDEFINED_SYMBOLS, NOT_DEFINED).matchAll(MESSAGE)) {
    const { early, late, file, line, column, message } = match.groups as Record<string, string | undefined>;
    const severity = (early ?? late) as Diagnostic['severity'] | undefined;
    if (!severity || !message || message.startsWith('too many errors')) continue;
    const earlier = folded.get(message);
    const location =
      file && !file.startsWith('<')
        ? { file: path.normalize(file), line: Number(line), column: Number(column) }
        : { file: null, line: null, column: null };
    if (earlier) earlier.count++;
    else folded.set(message, { severity, message, ...location, count: 1 });
  }
  const all = [...folded.values()];
  return [...all.filter(isError), ...all.filter((other) => !isError(other))].slice(0, MAX_DIAGNOSTICS);
}

export const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

/** Moves a message from its column in the preprocessed text to the same token in the line as the user wrote it. */
export function atOwnColumn(
  diagnostic: Diagnostic,
  text: string,
  tokens: Token[],
  files: Record<string, string>,
): Diagnostic {
  const { file, line, column } = diagnostic;
  const own = Object.entries(files).find(([name]) => path.normalize(name) === file)?.[1];
  const first = tokens.find((token) => token.file === file && token.line === line);
  if (!own || !first || line === null || column === null) return diagnostic;
  const written = cleanSource(own).split('\n')[line - 1] ?? '';
  const lineStart = text.lastIndexOf('\n', first.start) + 1;
  const split = lineStart + column - 1;
  const [head, tail] = [text.slice(lineStart, split), text.slice(split, text.indexOf('\n', lineStart))].map((part) =>
    part.replace(/\s/g, ''),
  );
  const code = [...written.replace(/\/\*.*?\*\/|\/\/.*/g, (comment) => ' '.repeat(comment.length)).matchAll(/\S/g)];
  const packed = code.join('');
  // A macro changes the line, but seldom on both sides of the fault.
  const at = packed.startsWith(head) ? head.length : packed.endsWith(tail) ? packed.length - tail.length : -1;
  if (at >= 0) return { ...diagnostic, column: (code[at]?.index ?? (code.at(-1)?.index ?? 0) + 1) + 1 };
  const named = written.indexOf(/'(\w+)'/.exec(diagnostic.message)?.[1] ?? '\n');
  return { ...diagnostic, column: (named < 0 ? (code[0]?.index ?? 0) : named) + 1 };
}

function formatDiagnostic({ file, line, column, severity, message, count }: Diagnostic): string {
  const location = file === null ? '' : `${file}:${line}:${column}: `;
  return `${location}${severity}: ${message}${count > 1 ? ` (${count} times)` : ''}`;
}

export function buildError(headline: string, diagnostics: Diagnostic[], suggestions: Suggestion[] = []): ZescopeError {
  const errors = diagnostics.filter(isError);
  const more = errors.length > ERRORS_IN_MESSAGE ? [`… and ${errors.length - ERRORS_IN_MESSAGE} more`] : [];
  const lines = [headline, ...errors.slice(0, ERRORS_IN_MESSAGE).map(formatDiagnostic), ...more];
  return new ZescopeError('input', lines.join('\n'), {
    fix: suggestions.map(({ message }) => message).join('\n') || undefined,
    details: { diagnostics, suggestions } satisfies LaunchProblem,
  });
}
