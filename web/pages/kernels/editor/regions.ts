// The marked regions are part of the editor's state, so that they follow edits, and undo brings them back.
import { invertedEffects } from '@codemirror/commands';
import { StateEffect, StateField, type Text, type Transaction } from '@codemirror/state';
import { clamp } from '../../../../shared/base/numbers.ts';
import type { RegionLines } from '../../../../shared/kernels/launch.ts';

export const setRegions = StateEffect.define<RegionLines[]>();

export const lineAt = (doc: Text, line: number): ReturnType<Text['line']> => doc.line(clamp(line, 1, doc.lines));

/** Nothing, if its lines were deleted. */
function follow(
  { name, firstLine, lastLine }: RegionLines,
  { startState, newDoc, changes }: Transaction,
): RegionLines[] {
  const from = changes.mapPos(lineAt(startState.doc, firstLine).from, 1);
  const to = changes.mapPos(lineAt(startState.doc, lastLine).to, -1);
  return from < to ? [{ name, firstLine: newDoc.lineAt(from).number, lastLine: newDoc.lineAt(to).number }] : [];
}

export const markedRegions = StateField.define<RegionLines[]>({
  create: () => [],
  update(regions, transaction) {
    const set = transaction.effects.findLast((effect) => effect.is(setRegions));
    if (set) return set.value;
    const isMoved = transaction.docChanged && regions.length > 0;
    return isMoved ? regions.flatMap((region) => follow(region, transaction)) : regions;
  },
  provide: (field) =>
    invertedEffects.of(({ startState, state }) =>
      startState.field(field) === state.field(field) ? [] : [setRegions.of(startState.field(field))],
    ),
});
