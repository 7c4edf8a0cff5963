import type { Site } from '../../../../shared/verdict/evidence.ts';
import { Rewrite } from '../code/rewrite.ts';
import { buffersOf, checked, elementBytesOf, locate, movable, strideOf, suspected, taintOfMoving } from './variant.ts';
import type { Blamed, Design } from './variant.ts';

/** The share of an access's issues that must be uncoalesced. */
const OFTEN = 0.25;

function regularStride({ counted }: Blamed): number | undefined {
  const [stride = 0, bytes] = [strideOf(counted), elementBytesOf(counted)];
  return stride > bytes && stride % bytes === 0 ? stride : undefined;
}

/** As if the buffer were stored transposed. Every element keeps a place of its own, so the traffic and the reuse stay. */
const transposed = (stride: number): string =>
  `base + (size_t)(offset / bytes % (${stride} / bytes) * (size / ${stride}) + offset / bytes / (${stride} / bytes)) * bytes`;

/** Each work-item takes the next element in every turn. The old address is still worked out. */
function inTurn(rewrite: Rewrite): string {
  const [x, y, z] = rewrite.code.step.global.concat(1, 1);
  const item = `(uint)(get_global_id(0) + ${x} * (get_global_id(1) + ${y} * get_global_id(2)))`;
  const turn = `${rewrite.field('uint')}++ * ${(x * y * z) % 2 ** 32}u`;
  return `base + (size_t)((${item} + ${turn} + (offset & zescope->zero)) % (size / bytes)) * bytes`;
}

export const contiguous: Design = {
  kinds: suspected('uncoalesced'),
  change: 'Make the accesses contiguous',
  async variants(subject) {
    const code = await subject.code();
    // The mix judges by cache lines, and on NVIDIA's GPUs the finding by sectors.
    const sites = subject.findings.flatMap(({ kind, sites = [] }) => (kind === 'uncoalesced' ? sites : []));
    const isBlamed = ({ line, column, buffer }: Site): boolean =>
      sites.some((site) => site.line === line && site.column === column && site.buffer === buffer);
    const counted = (subject.mix?.accesses ?? [])
      .filter(({ space, form }) => space === 'global' && form !== 'image' && form !== 'block')
      .filter((one) => one.uncoalesced >= OFTEN * one.issues || isBlamed(one));
    const all = locate(code, counted);
    const safe = movable(code, all);
    // Reading indices in a better order does not put in order what they point to.
    const first = taintOfMoving(code, safe);
    const direct = safe.filter((one) => regularStride(one) || !first.changesAddress(one.access));
    const blamed = direct.length > 0 ? direct : safe;
    const rewrite = new Rewrite(code, subject.width);
    for (const one of blamed) {
      const stride = regularStride(one);
      rewrite.redirect(one.access, { address: stride ? transposed(stride) : inTurn(rewrite) });
    }
    const { text, stepFor } = rewrite.finish(checked(taintOfMoving(code, blamed)));
    const change = `Make the accesses to ${buffersOf(blamed)} contiguous`;
    return [{ change, text, step: stepFor(code.step), isRewritten: true, isPartial: safe.length < all.length }];
  },
};
