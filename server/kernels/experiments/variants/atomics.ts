// Stands in for the usual cure: each work-group works in __local memory, and adds its totals to global memory once.
import { clamp, product, sumOf } from '../../../../shared/base/numbers.ts';
import type { MixAccess } from '../../../../shared/kernels/mix/access.ts';
import { groupCount } from '../../arguments/geometry.ts';
import type { KernelCode } from '../code/kernel-code.ts';
import { Rewrite, SCRATCH_BYTES } from '../code/rewrite.ts';
import { ancestors, bare, calleeOf, contains, isLoop, type Node } from '../code/syntax.ts';
import { buffersOf, checked, elementBytesOf, locate, suspected, taintOfMoving } from './variant.ts';
import type { Blamed, Design } from './variant.ts';

/** A loop that retries until its exchange holds ends sooner alone. One that waits for a given value may never end. */
function retryLoopOf(call: Node): Node | undefined {
  const isExchange = /cmpxchg|compare_exchange/.test(calleeOf(call) ?? '');
  return isExchange && bare(call.children[2]).kind !== 'IntegerLiteral' ? ancestors(call).find(isLoop) : undefined;
}

/** Such a loop's own reads of the value must follow its atomic. */
function withReads(code: KernelCode, blamed: Blamed): Blamed[] {
  const { access: atomic, counted } = blamed;
  const around = retryLoopOf(atomic.node)?.parent;
  const memory = code.memoryOf(atomic);
  const reads = code.accesses.filter(
    (access) =>
      around &&
      access.form === 'plain' &&
      contains(around, access.node) &&
      code.memoryOf(access).some((cell) => memory.includes(cell)),
  );
  return [blamed, ...reads.map((access) => ({ access, counted }))];
}

/** As many atomics for each work-group as it has addresses, and on as few addresses in all as the original. */
function merging({ step }: KernelCode, counted: MixAccess[], retries: boolean): string {
  const addressesOf = ({ contention }: MixAccess): number => contention!.addresses;
  const addresses = clamp(sumOf(counted, addressesOf), 1, SCRATCH_BYTES / 4);
  const issuedBy = (one: MixAccess): number => one.lanes / one.contention!.lanesPerAddress / groupCount(step);
  const each = Math.ceil(sumOf(counted, (one) => Math.min(addressesOf(one), issuedBy(one))));
  const first = each * 2 > addresses ? '0' : `(uint)get_group_id(0) * ${each}`;
  const total = `volatile __global uint* total = zescope->scratch + (${first} + at) % ${addresses}`;
  const add = retries
    ? 'uint old; do old = *total; while (atomic_cmpxchg(total, old, old + 1) != old);'
    : 'atomic_add(total, zescope->member + 1);';
  return `for (uint at = zescope->member; at < ${each}; at += ${product(step.local)}) { ${total}; ${add} }`;
}

export const atomics: Design = {
  kinds: suspected('atomics'),
  change: 'Uncontend the atomics',
  async variants(subject) {
    const code = await subject.code();
    const sites = subject.findings.flatMap(({ kind, sites = [] }) => (kind === 'atomics' ? sites : []));
    const counted = (subject.mix?.accesses ?? []).filter(
      ({ contention, buffer }) => contention && (sites.length === 0 || sites.some((site) => site.buffer === buffer)),
    );
    const contended = locate(code, counted);
    const retries = contended.map(({ access }) => retryLoopOf(access.node));
    const blamed = contended.flatMap((one) => withReads(code, one));

    const rewrite = new Rewrite(code, subject.width);
    const slots = rewrite.field('__local char*');
    const slot = Math.max(...counted.map(elementBytesOf)) > 4 ? 'ulong' : 'uint';
    rewrite.atStart(`__local ${slot} zescope_slots[${product(code.step.local)}]; zescope_slots[zescope->member] = 0;`);
    rewrite.atStart(`${slots} = (__local char*)zescope_slots;`);
    const inGlobal = counted.filter(({ space }) => space === 'global');
    if (inGlobal.length > 0)
      rewrite.atStart(`barrier(CLK_LOCAL_MEM_FENCE); ${merging(code, inGlobal, retries.some(Boolean))}`);
    const address = `${slots} + zescope->member * sizeof(${slot}) + (offset & zescope->zero)`;
    for (const { access } of blamed) rewrite.redirect(access, { address, space: 'local' });
    const { text, stepFor } = rewrite.finish(checked(taintOfMoving(code, blamed), (loop) => retries.includes(loop)));
    const cure =
      inGlobal.length > 0 ? 'in __local memory, and merge once for each work-group' : 'on separate addresses';
    return [
      { change: `Do the atomics on ${buffersOf(blamed)} ${cure}`, text, step: stepFor(code.step), isRewritten: true },
    ];
  },
};
