// Finds the statements that each region covers, whether it was marked by macros or by its lines.
import path from 'node:path';
import type { RegionLines } from '../../../shared/kernels/launch.ts';
import { kernelLimits } from '../../../shared/base/limits.ts';
import { remember } from '../../../shared/base/remember.ts';
import { fieldError } from '../problem.ts';
import { callsByCallee, type FunctionOutline, type Outline } from '../source/outline.ts';
import type { Token } from '../source/tokens.ts';
import { REGION_MARK, parseStatement, type Statement } from './statements.ts';

export interface Region extends RegionLines {
  /** The index of the region that holds it. */
  parent: number | null;
}

/** Where a region lies. A macro that is used twice gives its region two of these. */
export interface RegionSpan {
  name: string;
  owner: FunctionOutline;
  /** Token indexes. */
  first: number;
  last: number;
  /** `marks` are replaced. A `lone` statement, under an `if` or a loop, needs braces. */
  kind: 'marks' | 'statements' | 'lone';
}

type Cover = Pick<RegionSpan, 'first' | 'last' | 'kind'>;

const refuse = (name: string, problem: string): Error => fieldError('regions', `The region "${name}" ${problem}.`);
const holds = (outer: Cover, { first, last }: Pick<Cover, 'first' | 'last'>): boolean =>
  outer.first <= first && last <= outer.last;

function checkNoEntry(name: string, statements: Statement[]): void {
  if (statements.some(({ kind }) => kind === 'label'))
    throw refuse(name, 'has a label or a case in it, by which it could be entered midway');
}

function marked(tokens: Token[], statement: Statement, owner: FunctionOutline): RegionSpan[] {
  const found = statement.children.flatMap((child) => marked(tokens, child, owner));
  const open: { name: string; at: number }[] = [];
  statement.children.forEach(({ kind, first }, at) => {
    if (kind !== 'mark') return;
    const [, action, label] = REGION_MARK.exec(tokens[first].text)!;
    const name = label.trim().replace(/^"(.*)"$/, '$1');
    if (action === 'begin') return void open.push({ name, at });
    const begin = open.pop();
    if (!begin || (name && begin.name !== name)) {
      throw refuse(name, `ends at line ${tokens[first].line}, but is not the latest to begin in that block`);
    }
    checkNoEntry(begin.name, statement.children.slice(begin.at, at));
    found.push({ name: begin.name, owner, first: statement.children[begin.at].first, last: first, kind: 'marks' });
  });
  const unended = open.pop();
  if (!unended) return found;
  throw refuse(
    unended.name,
    `begins at line ${tokens[statement.children[unended.at].first].line}, and does not end in that block`,
  );
}

/** The outermost whole statements that the lines touch. */
function covered(tokens: Token[], statement: Statement, lines: RegionLines, file: string): Cover | undefined {
  const touched = statement.children.filter(
    ({ kind, first, last }) =>
      kind !== 'label' &&
      kind !== 'mark' &&
      tokens[first].file === file &&
      tokens[first].line <= lines.lastLine &&
      tokens[last].line >= lines.firstLine,
  );
  if (touched.length === 0 || (touched.length > 1 && statement.kind !== 'block')) return undefined;
  const [head, last] = [touched[0], touched.at(-1)!.last];
  // A loop that is selected from its `for` is whole, though its #pragma is on the line above.
  const beginsEarlier =
    tokens[tokens.findIndex(({ text }, at) => at >= head.first && text[0] !== '#')].line < lines.firstLine;
  const goesInside = touched.length === 1 && (beginsEarlier || statement.kind !== 'block');
  const inner = goesInside && (head.kind === 'block' || beginsEarlier) ? covered(tokens, head, lines, file) : undefined;
  // Lines inside a block that hold no statement must not grow to the whole loop around them.
  if (inner || (goesInside && head.kind === 'block')) return inner;
  const cover = { first: head.first, last, kind: statement.kind === 'block' ? 'statements' : 'lone' } as const;
  const hasCode = tokens
    .slice(cover.first, last + 1)
    .some(({ line }) => line >= lines.firstLine && line <= lines.lastLine);
  checkNoEntry(
    lines.name,
    statement.children.filter((child) => holds(cover, child)),
  );
  return hasCode ? cover : undefined;
}

function checkNesting(spans: RegionSpan[]): void {
  for (const [at, one] of spans.entries()) {
    const crossing = spans.slice(at + 1).find((other) => other.first <= one.last && !holds(one, other));
    if (crossing) throw refuse(one.name, `overlaps "${crossing.name}", and neither lies inside the other`);
  }
}

/** In the order of their starts, outer ones first. */
export function findSpans(
  { tokens }: Outline,
  reached: FunctionOutline[],
  selected: RegionLines[],
  file: string,
): RegionSpan[] {
  const hasMarks = ({ first, last }: FunctionOutline): boolean =>
    tokens.slice(first, last).some(({ text }) => REGION_MARK.test(text));
  const bodies = reached
    .filter((owner) => selected.length > 0 || hasMarks(owner))
    .map((owner) => ({ owner, body: parseStatement(tokens, owner.body!) }));
  const byLines = selected.map((lines): RegionSpan => {
    for (const { owner, body } of bodies) {
      const cover = covered(tokens, body, lines, path.normalize(file));
      if (cover) return { name: lines.name, owner, ...cover };
    }
    throw refuse(
      lines.name,
      `has no statement of ${reached[0].name}, or of a function that it calls, in lines ${lines.firstLine} to ${lines.lastLine}`,
    );
  });
  const all = [...byLines, ...bodies.flatMap(({ owner, body }) => marked(tokens, body, owner))];
  all.sort((a, b) => a.first - b.first || b.last - a.last);
  checkNesting(all);
  return all;
}

/** Each region is followed by those inside it, so that a list of them can be indented. */
function depthFirst(regions: Region[]): Region[] {
  const under = (parent: number | null): number[] =>
    regions.flatMap((region, at) => (region.parent === parent ? [at, ...under(at)] : []));
  const order = [...new Set([...under(null), ...regions.keys()])];
  return order.map((at) => {
    const { parent } = regions[at];
    return { ...regions[at], parent: parent === null ? null : order.indexOf(parent) };
  });
}

/** One for each name, with parents before their children. */
export function regionsOf(source: Outline, reached: FunctionOutline[], spans: RegionSpan[]): Region[] {
  const calls = callsByCallee(source, reached);
  const ranks = new Map(reached.map((one, rank) => [one, rank]));
  const inherited = new Map<FunctionOutline, string[]>();

  /** The names of the regions that are open at every call of a function. */
  function openAround(owner: FunctionOutline): string[] {
    const callers = (calls.get(owner.name) ?? [])
      .filter(({ caller }) => ranks.get(caller)! < ranks.get(owner)!)
      .map(({ caller, call }) => openAt(caller, call, spans));
    return (callers.at(0) ?? []).filter((name) => callers.every((open) => open.includes(name)));
  }

  /** The names of the regions that are open whenever a token runs, outermost first. */
  function openAt(owner: FunctionOutline, token: number, among: RegionSpan[]): string[] {
    return [
      ...remember(inherited, owner, openAround),
      ...among.filter((span) => holds(span, { first: token, last: token })).map(({ name }) => name),
    ];
  }

  const firsts = spans
    .map((span, at) => ({ ...span, open: openAt(span.owner, span.first, spans.slice(0, at)) }))
    .filter(({ name }, at) => spans.findIndex((other) => other.name === name) === at)
    .sort((a, b) => reached.indexOf(a.owner) - reached.indexOf(b.owner));
  if (firsts.length > kernelLimits.regions)
    throw fieldError('regions', `A kernel is limited to ${kernelLimits.regions} regions.`);
  const regions = firsts.map(({ name, first, last, open }) => {
    const parent = firsts.findIndex((other) => other.name === open.at(-1) && other.name !== name);
    return {
      name,
      firstLine: source.tokens[first].line,
      lastLine: source.tokens[last].line,
      parent: parent < 0 ? null : parent,
    };
  });
  return depthFirst(regions);
}
