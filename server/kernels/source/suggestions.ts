// Most kernels are built by a host program that passes -D and -I. These find what it would have passed.
import type { Diagnostic, Suggestion } from '../../../shared/kernels/diagnostics.ts';
import { branchesAround, lineAt, type Branch, type SourceFile } from './conditionals.ts';
import { isError } from './diagnostics.ts';
import type { Token } from './tokens.ts';

const MAX_SUGGESTIONS = 24;
const UNDEFINED = /^(?:use of undeclared identifier|unknown type name) '(\w+)'(; did you mean)?/;
/** No host program defines these. */
const COMPILERS_OWN = /^(intel_|CLK_|__builtin_|(sub|work)_group_(reduce|scan|all$|any$|broadcast|barrier|shuffle))/;
const KERNEL = /\b(?:__)?kernel\b[^;{}#]{0,300}?\bvoid\s+(\w+)\s*\(/g;

export interface Evidence {
  files: SourceFile[];
  /** What the preprocessor kept. */
  tokens: Token[];
  macros: Record<string, string>;
}

/** Offers the undefined macros that select among some branches. */
function choice(branches: Branch[], { macros }: Evidence, subject: string): Suggestion | undefined {
  const all = branches.flatMap(({ chain }) => chain.flatMap(({ names }) => names));
  const names = [...new Set(all)].filter((name) => !Object.hasOwn(macros, name) && !/^(cl_|__)/.test(name));
  if (names.length === 0) return undefined;
  const { file, line } = branches[0].chain[0];
  const message = `${subject} the #if at ${file}:${line}: give ${names.map((name) => `-D ${name}`).join(' or ')}.`;
  return { kind: 'choose', names, file, line, message };
}

/** The conditions under which the source would have defined a name itself. */
function branchesDefining(name: string, files: SourceFile[]): Branch[] {
  const definition = new RegExp(`#\\s*define\\s+${name}\\b|\\btypedef\\b[^;]{0,200}\\b${name}\\s*;`, 'g');
  return files.flatMap((file) =>
    [...file.text.matchAll(definition)].flatMap(({ index }) => branchesAround(file, lineAt(file, index))),
  );
}

function forError({ message, file, line }: Diagnostic, evidence: Evidence): Suggestion | undefined {
  const header = /^'(.+)' file not found/.exec(message)?.[1];
  if (header) {
    return { kind: 'header', name: header, message: `Add the header ${header}, or name its folder with -I.` };
  }
  const [, name, nearMiss] = UNDEFINED.exec(message) ?? [];
  if (name) {
    const define = { kind: 'define', name, message: `Define ${name}, as with -D ${name}=VALUE.` } as const;
    const isNoMacro = (nearMiss && name !== name.toUpperCase()) || COMPILERS_OWN.test(name);
    return (
      choice(branchesDefining(name, evidence.files), evidence, `${name} depends on`) ?? (isNoMacro ? undefined : define)
    );
  }
  const source = evidence.files.find((candidate) => candidate.name === file);
  if (!source || line === null || !/^\s*#\s*error/.test(source.text.split('\n')[line - 1])) return undefined;
  return choice(branchesAround(source, line).slice(-1), evidence, 'The #error comes from');
}

/** An undefined type leaves its variables undeclared too. They are told from macros by their lower case. */
function withoutKnockOns(errors: Diagnostic[], { tokens }: Evidence): Diagnostic[] {
  if (errors.length === 0) return errors;
  const nameIn = ({ message }: Diagnostic): string | undefined => UNDEFINED.exec(message)?.[1];
  const declaring = new Set(
    tokens.filter((_, at) => /^[A-Za-z_]/.test(tokens[at + 1]?.text ?? '')).map(({ text }) => text),
  );
  const isType = (error: Diagnostic): boolean =>
    error.message.startsWith('unknown type') || declaring.has(nameIn(error) ?? '');
  return errors.some(isType) ? errors.filter((error) => isType(error) || !/^[a-z]/.test(nameIn(error) ?? '')) : errors;
}

export function suggestFixes(diagnostics: Diagnostic[], evidence: Evidence): Suggestion[] {
  const errors = withoutKnockOns(diagnostics.filter(isError), evidence);
  const found = errors.flatMap((error) => forError(error, evidence) ?? []);
  const key = (suggestion: Suggestion): string => ('name' in suggestion ? suggestion.name : suggestion.names.join());
  return found
    .filter((one, at) => found.findIndex((other) => key(other) === key(one)) === at)
    .slice(0, MAX_SUGGESTIONS);
}

/** The kernels that are written in the source, but under a condition that is false. */
export function hiddenKernels(visible: string[], { files, tokens }: Evidence): Suggestion[] {
  const isSkipped = ({ file, line, endLine }: Branch): boolean =>
    !tokens.some((token) => token.file === file && token.line > line && token.line < endLine);
  const isVisible = new Set(visible);
  const hidden = new Map<string, Suggestion>();
  for (const source of files) {
    for (const { 1: kernel, index } of source.text.matchAll(KERNEL)) {
      if (isVisible.has(kernel) || hidden.has(kernel) || hidden.size >= MAX_SUGGESTIONS) continue;
      const branch = branchesAround(source, lineAt(source, index)).find(isSkipped);
      if (!branch) continue;
      const [head, { file, line }] = [branch.chain[0], branch];
      const isElse = branch.condition === '#else';
      const condition = isElse ? `the #else of ${head.condition}` : branch.condition;
      const message = `The kernel ${kernel} is hidden by ${condition} at ${file}:${line}.`;
      hidden.set(kernel, {
        kind: 'hidden-kernel',
        kernel,
        condition,
        names: (isElse ? head : branch).names,
        file,
        line,
        message,
      });
    }
  }
  return [...hidden.values()];
}
