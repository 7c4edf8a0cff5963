import { reachedFrom, type Outline } from './outline.ts';
import { closing, nextOutside, type Token } from './tokens.ts';

const BARRIER = /^(work_group_)?barrier$/;

/** The work-item's ids, and the variables that are assigned something made of them. */
function namesThatVary(tokens: Token[]): Set<string> {
  const names = new Set(['get_global_id', 'get_local_id']);
  tokens.forEach(({ text }, at) => {
    if (text !== '=' || tokens[at + 1].text === '=' || !/^\w/.test(tokens[at - 1].text)) return;
    const value = tokens.slice(at, nextOutside(tokens, at, ';', ','));
    if (value.some((token) => names.has(token.text))) names.add(tokens[at - 1].text);
  });
  return names;
}

/** The line of an `if (id >= n) return;` that comes before one of the kernel's barriers. */
export function returnBeforeBarrier(source: Outline, kernel: string): number | undefined {
  const [{ body, last }] = reachedFrom(source, kernel);
  const whole = source.tokens.slice(body, last);
  const tokens = whole.slice(0, whole.findLastIndex(({ text }) => BARRIER.test(text)) + 1);
  const varying = namesThatVary(tokens);
  return tokens.find(({ text }, at) => {
    if (text !== 'if') return false;
    const close = closing(tokens, at + 1);
    const then = tokens.slice(close + 1, close + 3).find((token) => token.text !== '{');
    return then?.text === 'return' && tokens.slice(at, close).some((token) => varying.has(token.text));
  })?.line;
}
