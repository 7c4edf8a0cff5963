import { product } from '../../../../shared/base/numbers.ts';
import { formatBytes } from '../../../../shared/base/units.ts';
import { localBytesOf } from '../../run/failures.ts';
import { Rewrite } from '../code/rewrite.ts';
import { Unsuitable, lengthsOf } from '../code/syntax.ts';
import { Taint } from '../code/taint.ts';
import { checked, suspected, type Design, type Subject } from './variant.ts';

/** The __local memory that a work-group can have without keeping others off its core. */
function fairShareOf({ hardware, prepared: { main }, width }: Subject): number {
  const { localMemoryPerClusterBytes = Infinity, slotsPerCore = 1, coresPerCluster = 1 } = hardware;
  return (localMemoryPerClusterBytes * Math.ceil(product(main.local) / width)) / (slotsPerCore * coresPerCluster);
}

/** Large __local arrays shrink, and their accesses wrap around. */
export const lessLocalMemory: Design = {
  kinds: (subject) =>
    localBytesOf(subject.prepared.main, subject.facts) > fairShareOf(subject) ? suspected('occupancy')(subject) : [],
  change: 'Use less __local memory',
  async variants(subject) {
    const code = await subject.code();
    const local = [...new Set(code.accesses.flatMap((access) => code.memoryOf(access)))].filter(
      ({ space }) => space === 'local',
    );
    const bytes = 2 ** Math.floor(Math.log2(fairShareOf(subject) / local.length));
    const large = local.filter(
      ({ argument, declaration }) => (argument?.bytes ?? 4 * product(lengthsOf(declaration!))) > bytes,
    );
    if (large.length === 0) throw new Unsuitable('no single array takes much of the __local memory');
    const rewrite = new Rewrite(code, subject.width);
    // An element that starts just before the end must fit too.
    for (const cell of large) rewrite.resize(cell, { exactly: bytes + 128 });
    for (const access of code.accesses)
      if (code.memoryOf(access).some((cell) => large.includes(cell)))
        rewrite.redirect(access, { address: `base + (offset & ${bytes - 1})` });
    const { text, stepFor } = rewrite.finish(checked(new Taint(code, [], large)));
    const change = `Shrink ${large.map(({ name }) => name).join(' and ')} to ${formatBytes(bytes)}`;
    return [{ change, text, step: stepFor(code.step), isRewritten: true }];
  },
};
