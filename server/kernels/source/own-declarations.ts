// Users declare the intrinsics in many ways, not all of which every compiler takes.
import { isIntrinsic } from './intrinsics.ts';
import { outline, type FunctionOutline, type Outline } from './outline.ts';
import { applyEdits, erase, nextOutside, type Token } from './tokens.ts';

type Extent = Pick<FunctionOutline, 'first' | 'last'>;

/** What comes before the name in a declaration, and never in a call. */
const SPECIFIERS = /^(extern|void|unsigned|u?int|u?long|__attribute__\(\([\w,]+\)\))+$/;

function declaredInBody(tokens: Token[], { body, last: end }: FunctionOutline): Extent[] {
  const found: Extent[] = [];
  for (let at = body ?? end, first = at; at < end; at++) {
    if (/^[;{}#]/.test(tokens[at].text)) first = at + 1;
    if (!isIntrinsic(tokens[at].text)) continue;
    const before = tokens.slice(first, at).map(({ text }) => text);
    if (!SPECIFIERS.test(before.join(''))) continue;
    found.push({ first, last: nextOutside(tokens, at, ';') });
  }
  return found.filter(({ last }) => tokens[last].text === ';');
}

export function withoutIntrinsics(source: Outline): Outline {
  const { text, tokens, functions } = source;
  if (!text.includes('intel_')) return source;
  const extents = functions.flatMap((one) => (isIntrinsic(one.name) ? one : declaredInBody(tokens, one)));
  const edits = extents.map(({ first, last }) => erase(text, tokens[first], tokens[last]));
  return edits.length > 0 ? outline(applyEdits(text, edits)) : source;
}
