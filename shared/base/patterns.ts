/** Whether a name fits a pattern, in any case, with `*` for any text. A regular expression could be made to backtrack. */
export function matchesPattern(pattern: string, name: string): boolean {
  const [first, ...rest] = pattern.toLowerCase().split('*');
  const last = rest.pop();
  const text = name.toLowerCase();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}
