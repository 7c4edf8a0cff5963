// The places where a kernel reads or writes memory through an index or a pointer.
import { bare, calleeOf, isAssignment, isPointer, type Node } from './syntax.ts';

export interface Access {
  /** What has the value that is read: an element, a member, or a call of a built-in function. */
  node: Node;
  reads: boolean;
  writes: boolean;
  /** `other` is a built-in function whose reach is unknown, such as a block read. */
  form: 'plain' | 'vector' | 'atomic' | 'other';
  /** The argument of a call that points at the memory. */
  pointer?: Node;
  /** For vloadN and vstoreN: the argument that counts vectors, and their length. */
  vector?: { offset: Node; length: number };
  /** The offsets at which clang's line table may place it. */
  anchors: number[];
}

const VECTOR_ACCESS = /^v(load|store)(a?)(?:_half)?(\d*)/;

/** A part of its operand, and not memory that the operand points to. */
export const isPart = ({ kind, operator }: Node): boolean =>
  kind === 'ParenExpr' || kind === 'ExtVectorElementExpr' || operator === '.';

export const isIndirect = ({ kind, operator }: Node): boolean =>
  kind === 'ArraySubscriptExpr' || operator === '->' || (kind === 'UnaryOperator' && operator === '*');

export const takesAddress = ({ kind, operator }: Node): boolean =>
  operator === 'ArrayToPointerDecay' || (kind === 'UnaryOperator' && operator === '&');

function plainAccess(indirect: Node, text: string): Access | undefined {
  let [node, whole] = [indirect, indirect];
  while (isPart(whole.parent!)) {
    whole = whole.parent!;
    // A vector's component has no address.
    if (whole.operator === '.') node = whole;
  }
  const user = whole.parent!;
  const writes = isAssignment(user) && user.children[0] === whole;
  if (takesAddress(user)) return undefined;
  const operatorAt = whole.end + text.slice(whole.end, whole.end + 200).search(/\S/);
  const anchors = writes ? [operatorAt, user.start] : [node.start, node.end - (node.name?.length ?? 0)];
  return { node, form: 'plain', reads: !writes || user.operator !== '=', writes, anchors };
}

function callAccesses(node: Node, name: string): Access[] {
  const [, ...args] = node.children;
  const [, direction, aligned, digits] = VECTOR_ACCESS.exec(name) ?? [];
  const common = { node, anchors: [node.start] };
  if (direction) {
    const vector = { offset: args.at(-2)!, length: aligned && digits === '3' ? 4 : Number(digits || 1) };
    const reads = direction === 'load';
    return [{ ...common, form: 'vector', reads, writes: !reads, pointer: args.at(-1), vector }];
  }
  return args
    .filter((argument) => isPointer(argument) && bare(argument).kind !== 'StringLiteral')
    .map((pointer, at) => ({
      ...common,
      form: at === 0 && /^atom(ic)?_/.test(name) ? 'atomic' : 'other',
      reads: true,
      writes: !pointer.type.startsWith('const '),
      pointer,
    }));
}

/** `own` names the functions that the source defines. */
export function accessesIn(nodes: Node[], own: Set<string>, text: string): Access[] {
  return nodes.flatMap((node) => {
    const callee = calleeOf(node);
    if (callee !== undefined) return own.has(callee) ? [] : callAccesses(node, callee);
    return (node.isLvalue && isIndirect(node) && plainAccess(node, text)) || [];
  });
}

/** The subscripts that lead to an element, from the array's name on, and what the first one applies to. */
export function subscriptsOf(element: Node): { base: Node; subscripts: Node[] } {
  const subscripts: Node[] = [];
  let base = element;
  for (let at = element; ;) {
    while (isPart(at)) at = at.children[0];
    if (at.kind !== 'ArraySubscriptExpr') return { base, subscripts };
    subscripts.unshift(at);
    base = at.children[0];
    if (base.operator !== 'ArrayToPointerDecay') return { base, subscripts };
    at = base.children[0];
  }
}
