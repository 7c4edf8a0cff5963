/** Beyond this many pairs of lines, what differs is shown as replaced whole. */
const MAX_PAIRS = 16_000_000;

export interface DiffLine {
  kind: 'same' | 'removed' | 'added';
  text: string;
  /** From 1, on the sides that have the line. */
  baseLine?: number;
  candidateLine?: number;
}

/** The edits that keep a longest common subsequence. */
function edits(before: string[], after: string[]): DiffLine['kind'][] {
  const width = after.length + 1;
  const searched = before.length * after.length <= MAX_PAIRS;
  const common = new Uint16Array(searched ? (before.length + 1) * width : 0);
  for (let i = before.length - 1; searched && i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const at = i * width + j;
      common[at] = before[i] === after[j] ? common[at + width + 1] + 1 : Math.max(common[at + width], common[at + 1]);
    }
  }
  const kinds: DiffLine['kind'][] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    const adds = i === before.length || (j < after.length && common[i * width + j + 1] > common[(i + 1) * width + j]);
    const kind = before[i] === after[j] ? 'same' : adds ? 'added' : 'removed';
    kinds.push(kind);
    if (kind !== 'added') i++;
    if (kind !== 'removed') j++;
  }
  return kinds;
}

export function diffLines(base: string, candidate: string): DiffLine[] {
  const [before, after] = [base, candidate].map((text) =>
    text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/),
  );
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const same = (count: number): DiffLine['kind'][] => Array<DiffLine['kind']>(count).fill('same');
  const middle = edits(before.slice(head, before.length - tail), after.slice(head, after.length - tail));
  let [i, j] = [0, 0];
  return [...same(head), ...middle, ...same(tail)].map((kind) => ({
    kind,
    text: kind === 'added' ? after[j] : before[i],
    baseLine: kind === 'added' ? undefined : ++i,
    candidateLine: kind === 'removed' ? undefined : ++j,
  }));
}

/** The changes with a few lines around each. Null stands for lines that are left out. */
export function withContext(lines: DiffLine[], context = 3): (DiffLine | null)[] {
  const near = (at: number): boolean =>
    lines.slice(Math.max(0, at - context), at + context + 1).some(({ kind }) => kind !== 'same');
  return lines
    .map((line, at) => (near(at) ? line : null))
    .filter((line, at, all) => line !== null || all[at - 1] !== null);
}
