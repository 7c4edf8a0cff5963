import { Rewrite } from '../code/rewrite.ts';
import { buffersOf, checked, elementBytesOf, locate, movable, strideOf, suspected, taintOfMoving } from './variant.ts';
import type { Blamed, Design } from './variant.ts';

const WORD_BYTES = 4;
/** The extra passes of an average issue, from which an access is moved. */
const NOTABLE_CONFLICTS = 0.25;

const unitOf = ({ counted }: Blamed): number => Math.max(WORD_BYTES, elementBytesOf(counted));

/** An even stride becomes odd if each lane adds its own number, which costs nothing in a loop. Otherwise each takes a bank. */
function addressOf(blamed: Blamed, width: number): string {
  const [unit, stride = 0] = [unitOf(blamed), strideOf(blamed.counted)];
  const own = `zescope->lane * ${unit}`;
  if (stride > 0 && stride % (2 * unit) === 0) return `at + ${own}`;
  return `base + ${own} + (offset - offset % ${width * unit} + (offset & zescope->zero))`;
}

export const banks: Design = {
  kinds: suspected('bank-conflicts'),
  change: 'Spread the accesses over the banks',
  async variants(subject) {
    const code = await subject.code();
    const counted = (subject.mix?.accesses ?? []).filter(
      ({ bankConflicts, issues, form }) => form !== 'block' && bankConflicts >= NOTABLE_CONFLICTS * issues,
    );
    const all = locate(code, counted);
    const blamed = movable(code, all);
    const rewrite = new Rewrite(code, subject.width);
    for (const one of blamed) rewrite.redirect(one.access, { address: addressOf(one, subject.width) });
    const more = subject.width * Math.max(...blamed.map(unitOf));
    for (const cell of new Set(blamed.flatMap(({ access }) => code.memoryOf(access)))) rewrite.resize(cell, { more });
    const { text, stepFor } = rewrite.finish(checked(taintOfMoving(code, blamed)));
    const change = `Spread the accesses to ${buffersOf(blamed)} over the banks`;
    return [{ change, text, step: stepFor(code.step), isRewritten: true, isPartial: blamed.length < all.length }];
  },
};
