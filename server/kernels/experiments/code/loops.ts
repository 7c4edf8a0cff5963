// Loops that count up or down to a fixed end, whose range a variant can change before they start.
import type { KernelCode } from './kernel-code.ts';
import type { Rewrite } from './rewrite.ts';
import { bare, calleeOf, contains, descendants, withoutSpace, type Node } from './syntax.ts';

const INTEGER = /^(__private )?(unsigned )?(int|long|short)$/;

export interface CountedLoop {
  loop: Node;
  counter: Node;
  end: Node;
  /** The text of what is added to the counter, or taken from it. */
  step: string;
  isFalling: boolean;
}

export function countedLoop(code: KernelCode, loop: Node): CountedLoop | undefined {
  if (loop.kind !== 'ForStmt') return undefined;
  const [start, , test, next, body] = loop.children;
  const form = `${test.operator} ${next.operator}`;
  const isFalling = /^(>=? -[-=]|!= --)$/.test(form);
  if (!isFalling && !/^(<=? \+[+=]|!= \+\+)$/.test(form)) return undefined;
  const [counter, end, step] = [bare(test.children[0]), test.children[1], next.children.at(1)];
  const isCounter = counter.kind === 'DeclRefExpr' && bare(next.children[0]).id === counter.id;
  if (!isCounter || !INTEGER.test(counter.plainType) || !INTEGER.test(end.plainType)) return undefined;
  // With another end, an unsigned counter could step past 0.
  if (isFalling && step && end.plainType.includes('unsigned')) return undefined;
  if (start.kind === 'DeclStmt' && !start.children.every(({ plainType }) => INTEGER.test(plainType))) return undefined;
  const assigned = new Set(code.flows.filter(({ at }) => contains(body, at)).flatMap((flow) => code.storedBy(flow)));
  const varies = (node: Node): boolean =>
    code.own.has(calleeOf(node) ?? '') || (node.isLvalue && code.cellsOf(node).some((cell) => assigned.has(cell)));
  if ([counter, end, ...(step ? [step] : [])].some((part) => descendants(part).some(varies))) return undefined;
  if (step && code.accesses.some(({ node }) => contains(step, node))) return undefined;
  return { loop, counter, end, step: step ? code.textOf(step) : '1', isFalling };
}

/** The variables whose values on entry decide a `while` loop's turns, if a few integers do. */
export function countersOf(code: KernelCode, loop: Node): Node[] {
  if (loop.kind !== 'WhileStmt') return [];
  const [test, body] = loop.children;
  const counters = descendants(test).filter(({ kind }) => kind === 'DeclRefExpr');
  if (!counters.every(({ isLvalue }) => isLvalue)) return [];
  const cells = counters.map((node) => code.cellOf(node));
  const isOwn = (node: Node): boolean => node.kind !== 'DeclRefExpr' || cells.includes(code.cellOf(node));
  const steps = code.flows.filter(
    (flow) => contains(body, flow.at) && code.storedBy(flow).some((cell) => cells.includes(cell)),
  );
  const isSteady = steps.every(({ at }) => at.parent === body && descendants(at).every(isOwn));
  return isSteady && counters.every(({ plainType }) => /^(__private )?(unsigned )?int$/.test(plainType))
    ? counters
    : [];
}

/**
 * Has the loop work its end out once. `adjust` gives an expression that then changes the counter or the end. It gets those
 * of a falling loop complemented, which reverses their order. Negating would too, but NVIDIA's driver 580 then strays.
 */
export function adjustRange(
  rewrite: Rewrite,
  { loop, counter, end, isFalling }: CountedLoop,
  adjust: (counter: string, end: string) => string,
): void {
  const [start, , test] = loop.children;
  const name = counter.name!;
  const type = withoutSpace(end.plainType);
  const limit = rewrite.field(type);
  const semicolon = rewrite.code.source.text.lastIndexOf(';', test.start);
  const lead = start.kind === 'DeclStmt' ? ', zescope_unused = ' : start.kind ? ', ' : '';
  rewrite.replace({ start: semicolon, end: end.start }, `${lead}(${limit} = (`);
  const mirrored = (): string => {
    const [from, to] = [rewrite.field('long'), rewrite.field('long')];
    return `${from} = ~(long)${name}, ${to} = ~(long)${limit}, ${adjust(from, to)}, ${name} = ~${from}, ${limit} = ~${to}`;
  };
  const beyond = { '<=': ' + 1', '>=': ' - 1' }[test.operator!] ?? '';
  const [adjusted, goesOn] = isFalling ? [mirrored(), '>'] : [adjust(name, limit), '<'];
  rewrite.wrap({ start: semicolon, end: test.end }, '', `)${beyond}, ${adjusted}, 0); ${name} ${goesOn} ${limit}`);
}
