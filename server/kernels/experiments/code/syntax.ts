// clang's syntax tree of a kernel and the functions that it calls, with offsets into the text that the device compiles.
import { randomUUID } from 'node:crypto';
import { firstWhere } from '../../../../shared/base/numbers.ts';
import type { Workspace } from '../../process/workspace.ts';
import { runClang } from '../../source/clang.ts';
import { reachedFrom, type Outline } from '../../source/outline.ts';
import { closing } from '../../source/tokens.ts';

/** clang dumps only the declarations whose names hold this, which leaves out its own header. */
const MARK = 'zescope_wanted_';

export interface Node {
  /** clang's name for it, such as `ForStmt`. Empty for a part that a statement leaves out. */
  kind: string;
  start: number;
  end: number;
  /** As written, with its address space. */
  type: string;
  /** The same with its typedef resolved. */
  plainType: string;
  isLvalue: boolean;
  /** An operator, or the kind of a cast. A member's is `.` or `->`. */
  operator?: string;
  /** Of a declaration, or of the one that it refers to. */
  name?: string;
  id?: string;
  parent?: Node;
  children: Node[];
}

/** Why no variant can be made. It completes "Not tried, as …". */
export class Unsuitable extends Error {}

interface Location {
  offset?: number;
  tokLen?: number;
  includedFrom?: object;
  isMacroArgExpansion?: boolean;
  spellingLoc?: Location;
  expansionLoc?: Location;
}

interface Dumped {
  id?: string;
  kind?: string;
  name?: string;
  range?: { begin: Location; end: Location };
  type?: { qualType: string; desugaredQualType?: string };
  valueCategory?: string;
  opcode?: string;
  castKind?: string;
  isArrow?: boolean;
  referencedDecl?: { id: string; name: string };
  inner?: Dumped[];
  array_filler?: Dumped[];
}

export const tokenAt = ({ tokens }: Outline, offset: number): number =>
  firstWhere(0, tokens.length, (at) => tokens[at].start >= offset);

/** The text still has the macros of clang's header, such as `as_float`. What they expand to stands for the whole call. */
function spanOf(source: Outline, { spellingLoc, expansionLoc, offset = 0, tokLen = 0 }: Location): [number, number] {
  if (!spellingLoc || !expansionLoc) return [offset, offset + tokLen];
  const isWritten = expansionLoc.isMacroArgExpansion && !spellingLoc.includedFrom;
  if (isWritten && spellingLoc.offset! > expansionLoc.offset!) return spanOf(source, spellingLoc);
  const at = tokenAt(source, expansionLoc.offset!);
  const { tokens } = source;
  return [expansionLoc.offset!, tokens[tokens[at + 1]?.text === '(' ? closing(tokens, at + 1) : at]?.end ?? 0];
}

/** clang ends `(float4)(x)`, and whatever ends with it, before its last parenthesis. 0 for any other node. */
function endOfSplat(source: Outline, { kind, start }: Node): number {
  const { tokens } = source;
  if (kind !== 'CStyleCastExpr' || source.text[start] !== '(') return 0;
  const operand = closing(tokens, tokenAt(source, start)) + 1;
  return tokens[operand].text === '(' ? tokens[closing(tokens, operand)].end : 0;
}

function nodeOf(source: Outline, dumped: Dumped, parent?: Node): Node {
  const { kind = '', range, type, isArrow, referencedDecl } = dumped;
  const node: Node = {
    kind,
    start: range ? spanOf(source, range.begin)[0] : 0,
    end: range ? spanOf(source, range.end)[1] : 0,
    type: type?.qualType ?? '',
    plainType: type?.desugaredQualType ?? type?.qualType ?? '',
    isLvalue: dumped.valueCategory === 'lvalue',
    operator: dumped.opcode ?? dumped.castKind ?? (isArrow === undefined ? undefined : isArrow ? '->' : '.'),
    name: (referencedDecl ?? dumped).name?.replace(MARK, ''),
    id: (referencedDecl ?? dumped).id,
    parent,
    children: [],
  };
  // The operand of sizeof is never evaluated.
  const inner = kind === 'UnaryExprOrTypeTraitExpr' ? [] : (dumped.inner ?? dumped.array_filler ?? []);
  node.children = inner
    .filter((one) => !/(Attr|Comment)$/.test(one.kind ?? ''))
    .map((one) => nodeOf(source, one, node));
  node.end = Math.max(node.end, node.children.at(-1)?.end ?? 0, endOfSplat(source, node));
  return node;
}

/** The declarations and definitions of the functions that a kernel can run. `prelude` declares what clang lacks. */
export async function readSyntax(
  workspace: Workspace,
  source: Outline,
  kernel: string,
  { prelude, options }: { prelude: string; options: string[] },
): Promise<Node[]> {
  const names = new Set(reachedFrom(source, kernel).map(({ name }) => name));
  // clang counts bytes, so each character must be one.
  const file = await workspace.write(`${randomUUID()}.cl`, source.text.replace(/[^\0-\x7f]/g, '_'));
  const header = await workspace.write(`${randomUUID()}.h`, prelude);
  const { code, stdout } = await runClang(workspace, [
    ...['-ast-dump=json', `-ast-dump-filter=${MARK}`, '-finclude-default-header', '-include', header, '-w'],
    ...[...names].map((name) => `-D${name}=${MARK}${name}`),
    ...options,
    ...['-Dasm=__asm__', file],
  ]);
  if (code !== 0) throw new Unsuitable('clang cannot read all of the kernel, such as its inline assembly');
  return (JSON.parse(`[${stdout.replace(/^\}\s*\{$/gm, '},{')}]`) as Dumped[])
    .filter(({ kind }) => kind === 'FunctionDecl')
    .map((dumped) => nodeOf(source, dumped));
}

export function descendants(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  for (const child of node.children) descendants(child, found);
  return found;
}

export function ancestors({ parent }: Node): Node[] {
  return parent ? [parent, ...ancestors(parent)] : [];
}

export type Span = Pick<Node, 'start' | 'end'>;
export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Without parentheses and implicit conversions. */
export const bare = (node: Node): Node =>
  node.kind === 'ParenExpr' || node.kind === 'ImplicitCastExpr' ? bare(node.children[0]) : node;

export const calleeOf = (node: Node): string | undefined =>
  node.kind === 'CallExpr' ? bare(node.children[0]).name : undefined;

export const isLoop = ({ kind }: Node): boolean => /^(For|While|Do)Stmt$/.test(kind);

const CONDITION_AT: Record<string, number> = {
  IfStmt: 0,
  SwitchStmt: 0,
  ConditionalOperator: 0,
  WhileStmt: 0,
  DoStmt: 1,
  ForStmt: 2,
};

export function conditionOf({ kind, children }: Node): Node | undefined {
  const condition = kind in CONDITION_AT ? children[CONDITION_AT[kind]] : undefined;
  return condition?.kind ? condition : undefined;
}

/** Whether it stores to its first operand. */
export const isAssignment = ({ kind, operator }: Node): boolean =>
  kind === 'CompoundAssignOperator' || operator === '=' || operator === '++' || operator === '--';

export const isPointer = ({ plainType }: Node): boolean => plainType.includes('*');

export const withoutSpace = (type: string): string => type.replace(/__(private|local|global|constant|generic) ?/, '');

/** The lengths of an array's dimensions. Empty for any other type. */
export const lengthsOf = (node: Node): number[] =>
  node.plainType.includes('(*') ? [] : [...node.plainType.matchAll(/\[(\d+)\]/g)].map(([, length]) => Number(length));
