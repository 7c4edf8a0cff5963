// Shares the loops of the slow work-groups alone. Splitting the many quick ones too would cost more than it gains.
import { groupCount } from '../../arguments/geometry.ts';
import { Rewrite } from '../code/rewrite.ts';
import { mainLoops, shareLoops } from './split.ts';
import type { Design, Subject } from './variant.ts';

const PARTS = [8, 64, 512];
/** The first two keep its tables within constant memory. */
const MOST = { slow: 2 ** 12, groups: 2 ** 17, added: 2 ** 16 };

/** By their ids in dimension 0. Empty if there are too many to list. */
function slowGroups({ findings, prepared: { main } }: Subject): number[] {
  const across = main.global[0] / main.local[0];
  const groups = findings.find(({ kind }) => kind === 'stragglers')?.groups ?? [];
  const slow = [...new Set(groups.map((id) => id % across))];
  return across <= MOST.groups && slow.length <= Math.min(MOST.slow, across / 2) ? slow : [];
}

function tablesOf(slow: number[], across: number): string {
  const bits = new Uint32Array(Math.ceil(across / 32));
  for (const id of slow) bits[id >> 5] |= 1 << (id % 32);
  return `__constant uint zescope_slow[] = {${slow.join()}};\n__constant uint zescope_is_slow[] = {${bits.join()}};\n`;
}

export const splitStragglers: Design = {
  kinds: (subject) => (slowGroups(subject).length > 0 ? ['stragglers'] : []),
  change: 'Share the slow work-groups’ loops among more of them',
  async variants(subject) {
    const code = await subject.code();
    const { step } = code;
    const [slow, across] = [slowGroups(subject), step.global[0] / step.local[0]];
    const rewrite = new Rewrite(code, subject.width);
    const [group, part, shift] = [rewrite.field('uint'), rewrite.field('uint'), rewrite.field('uint')];
    // The added work-groups come first. A slow one of the original's then takes the second part of one, which is empty.
    const place = `const uint id = get_group_id(0), added = ${slow.length}u << zescope->setting;
      if (id < added) { ${shift} = zescope->setting; ${group} = zescope_slow[id >> ${shift}]; ${part} = id & ((1u << ${shift}) - 1); }
      else { ${group} = id - added; ${part} = zescope_is_slow[${group} / 32] >> ${group} % 32 & 1; }`;
    rewrite.atStart(`${rewrite.define('void', '', place)}(zescope);`);
    // The mix's sample may have missed these work-groups, so no loop is too small.
    const { text, stepFor } = shareLoops(rewrite, mainLoops(code, subject, 0), { group, part, shift });
    const addedBy = (parts: number): number => (parts * slow.length * groupCount(step)) / across;
    return PARTS.filter((parts) => addedBy(parts) <= MOST.added).map((parts) => ({
      change: `Share the loops of each slow work-group among ${parts}`,
      text: tablesOf(slow, across) + text,
      step: stepFor(
        { ...step, global: step.global.with(0, (across + parts * slow.length) * step.local[0]) },
        Math.log2(parts),
      ),
      isRewritten: true,
      isPartial: true,
    }));
  },
};
