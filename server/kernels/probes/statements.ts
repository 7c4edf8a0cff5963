// Just enough of C's grammar to know where statements begin and end. clang has already accepted the source.
import { closing, nextOutside, type Token } from '../source/tokens.ts';

export interface Statement {
  kind: 'block' | 'loop' | 'switch' | 'if' | 'label' | 'mark' | 'simple';
  /** Token indexes. A loop begins with its #pragma or attribute. */
  first: number;
  last: number;
  children: Statement[];
}

export const REGION_MARK = /^#pragma zescope (begin|end)\s*(.*)/;

function parseBlock(tokens: Token[], open: number): Statement {
  const last = closing(tokens, open);
  const children: Statement[] = [];
  for (let at = open + 1; at < last; at = children.at(-1)!.last + 1) children.push(parseStatement(tokens, at));
  return { kind: 'block', first: open, last, children };
}

/** The statement that an `if` or a loop controls, with any labels and marks before it. */
function parseControlled(tokens: Token[], first: number): Statement {
  const statement = parseStatement(tokens, first);
  if (statement.kind !== 'label' && statement.kind !== 'mark') return statement;
  return { kind: 'simple', first, last: parseControlled(tokens, statement.last + 1).last, children: [] };
}

export function parseStatement(tokens: Token[], first: number): Statement {
  const { text } = tokens[first];
  const leaf = (kind: Statement['kind'], last: number): Statement => ({ kind, first, last, children: [] });
  const parent = (kind: Statement['kind'], children: Statement[], last = children.at(-1)!.last): Statement => ({
    kind,
    first,
    last,
    children,
  });
  const afterCondition = (): Statement => parseControlled(tokens, closing(tokens, first + 1) + 1);

  if (REGION_MARK.test(text)) return leaf('mark', first);
  if (text.startsWith('#') || text === '__attribute__') {
    const next = text.startsWith('#') ? first + 1 : closing(tokens, first + 1) + 1;
    const standsAlone = tokens[next].text === '}' || REGION_MARK.test(tokens[next].text);
    return standsAlone ? leaf('simple', next - 1) : { ...parseStatement(tokens, next), first };
  }
  if (text === '{') return parseBlock(tokens, first);
  if (text === 'for' || text === 'while') return parent('loop', [afterCondition()]);
  if (text === 'switch') return parent('switch', [afterCondition()]);
  if (text === 'do') {
    const body = parseControlled(tokens, first + 1);
    return parent('loop', [body], nextOutside(tokens, body.last + 1, ';'));
  }
  if (text === 'if') {
    const then = afterCondition();
    return parent(
      'if',
      tokens[then.last + 1].text === 'else' ? [then, parseControlled(tokens, then.last + 2)] : [then],
    );
  }
  if (text === 'case' || tokens[first + 1]?.text === ':') return leaf('label', nextOutside(tokens, first, ':'));
  return leaf('simple', nextOutside(tokens, first, ';'));
}

/** The statements that hold a token, outermost first. */
export function statementsAround(root: Statement, token: number): Statement[] {
  const child = root.children.find(({ first, last }) => first <= token && token <= last);
  return [root, ...(child ? statementsAround(child, token) : [])];
}
