import path from 'node:path';
import { group as groupBy } from 'd3-array';
import { cleanSource } from '../../../shared/base/text.ts';

/** One arm of an #if, #elif, #else chain. */
export interface Branch {
  file: string;
  /** The directive as written, such as `#ifdef DOUBLE`. */
  condition: string;
  /** The lines of its directive and of the next one in its chain. */
  line: number;
  endLine: number;
  /** The macros in its own condition. */
  names: string[];
  chain: Branch[];
}

/** A source file without its comments. */
export interface SourceFile {
  name: string;
  text: string;
  /** Outer ones come before those inside them. */
  branches: Branch[];
}

const namesIn = (text: string): string[] => text.match(/\b[A-Za-z_]\w*/g) ?? [];

export function withoutComments(text: string): string {
  return text.replace(/"(?:[^"\\\n]|\\.)*"|\/\*[^]*?(?:\*\/|$)|\/\/.*/g, (found) =>
    found.startsWith('"') ? found : found.replace(/[^\n]/g, ' '),
  );
}

function findBranches(file: string, text: string): Branch[] {
  const branches: Branch[] = [];
  const open: Branch[] = [];
  text.split('\n').forEach((content, index) => {
    const [, keyword, rest] = /^\s*#\s*(if|ifdef|ifndef|elif|else|endif)\b(.*)/.exec(content) ?? [];
    if (!keyword) return;
    const line = index + 1;
    const previous = keyword.startsWith('if') ? undefined : open.pop();
    if (previous) previous.endLine = line;
    if (keyword === 'endif') return;
    const names = namesIn(rest).filter((name) => name !== 'defined');
    const condition = `#${keyword} ${rest.trim()}`.trim();
    const branch = { file, condition, line, endLine: Infinity, names, chain: previous?.chain ?? [] };
    for (const list of [branch.chain, branches, open]) list.push(branch);
  });
  return branches;
}

export function readSourceFiles(files: Record<string, string>): SourceFile[] {
  return Object.entries(files).map(([given, content]) => {
    const [name, text] = [path.normalize(given), withoutComments(cleanSource(content))];
    return { name, text, branches: findBranches(name, text) };
  });
}

/** Every name whose definition can decide an #if, directly or through the source's own macros. */
export function testedNames(files: SourceFile[], defines: Record<string, string>): string[] {
  const text = files.map((file) => file.text.replace(/\\[ \t]*\n/g, '')).join('\n');
  const own = [...text.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)/gm)].map(([, name, body]) => [name, body]);
  const definitions = groupBy([...own, ...Object.entries(defines)], ([name]) => name);
  const conditions = text.matchAll(/^[ \t]*#[ \t]*(?:el)?if(?:n?def)?\b(.*)/gm);
  const names = new Set([...conditions].flatMap(([, condition]) => namesIn(condition)));
  for (const name of names) {
    for (const inner of definitions.get(name)?.flatMap(([, body]) => namesIn(body)) ?? []) names.add(inner);
  }
  return [...names];
}

/** Outermost first. */
export function branchesAround({ branches }: SourceFile, line: number): Branch[] {
  return branches.filter((branch) => branch.line < line && line < branch.endLine);
}

export function lineAt({ text }: SourceFile, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
