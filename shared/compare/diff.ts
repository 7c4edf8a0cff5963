import { diffArrays } from 'diff';

/** Beyond this many changed lines, the text is shown as replaced whole. */
const MAX_EDITS = 3000;

export interface DiffLine {
  kind: 'same' | 'removed' | 'added';
  text: string;
  /** From 1, on the sides that have the line. */
  baseLine?: number;
  candidateLine?: number;
}

export function diffLines(base: string, candidate: string): DiffLine[] {
  const [before, after] = [base, candidate].map((text) =>
    text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/),
  );
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  let [baseLine, candidateLine] = [0, 0];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): DiffLine => ({
      kind: added ? 'added' : removed ? 'removed' : 'same',
      text,
      baseLine: added ? undefined : ++baseLine,
      candidateLine: removed ? undefined : ++candidateLine,
    })),
  );
}

/** The changes with a few lines around each. Null stands for lines that are left out. */
export function withContext(lines: DiffLine[], context = 3): (DiffLine | null)[] {
  const near = (at: number): boolean =>
    lines.slice(Math.max(0, at - context), at + context + 1).some(({ kind }) => kind !== 'same');
  return lines
    .map((line, at) => (near(at) ? line : null))
    .filter((line, at, all) => line !== null || all[at - 1] !== null);
}
