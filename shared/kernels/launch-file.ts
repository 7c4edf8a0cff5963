/** How much of a file `isLaunchFile` needs. */
export const LAUNCH_HEAD_BYTES = 2 ** 16;

const TELLING_KEY = /^"(source|files|data|global)"\s*:$/;

/** By the start of its text. Traces and other tools' output are JSON too, so only the outermost keys count. */
export function isLaunchFile(head: string): boolean {
  if (!/^\s*\{/.test(head)) return false;
  let depth = 0;
  for (const [token] of head.slice(0, LAUNCH_HEAD_BYTES).matchAll(/"(?:[^"\\]|\\.)*(?:"\s*:?|$)|[{}]/g)) {
    depth += Number(token === '{') - Number(token === '}');
    if (depth === 0) break;
    if (depth === 1 && TELLING_KEY.test(token)) return true;
  }
  return false;
}
