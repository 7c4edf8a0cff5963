import { distance } from 'fastest-levenshtein';

const MAX_SUGGESTIONS = 5;

/** Spells a name the same way for every generation: EuActive, XveActive and XVE_ACTIVE all give `xveactive`. */
export function plainName(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '')
    .replace(/^eu/, 'xve');
}

/** The names that someone who typed `wanted` may have meant, the likeliest first. */
export function nearMatches(wanted: string, names: Iterable<string>): string[] {
  const plain = plainName(wanted);
  const tolerance = Math.max(2, Math.floor(plain.length / 3));
  const near: { name: string; edits: number }[] = [];
  for (const name of new Set(names)) {
    const candidate = plainName(name);
    const edits = distance(plain, candidate);
    if (edits <= tolerance || (plain.length >= 3 && candidate.includes(plain))) near.push({ name, edits });
  }
  return near
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ name }) => name);
}
