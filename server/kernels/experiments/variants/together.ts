// Has the lanes of each hardware thread follow one of them. It is another one in each thread, so each path keeps its share.
import type { Dialect } from '../../../../shared/kernels/device.ts';
import { sumOf } from '../../../../shared/base/numbers.ts';
import { listed } from '../../../../shared/base/words.ts';
import type { KernelCode } from '../code/kernel-code.ts';
import { adjustRange, countedLoop, countersOf } from '../code/loops.ts';
import { Rewrite } from '../code/rewrite.ts';
import { Unsuitable, conditionOf, contains, isLoop, type Node } from '../code/syntax.ts';
import { Taint } from '../code/taint.ts';
import { checked, suspected, type Design, type Subject } from './variant.ts';

/** Each sets `active` to the mask of active lanes, and `theirs` to the leader's `value`. */
const EXCHANGES: Partial<Record<Dialect, string>> = {
  nvidia: `uint active; int theirs; asm volatile("activemask.b32 %0;" : "=r"(active));
    asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;" : "=r"(theirs) : "r"(value), "r"(leader), "r"(active));`,
  intel:
    'const uint active = intel_get_active_channel_mask(); const int theirs = intel_sub_group_shuffle(value, leader);',
};
/** In arithmetic instructions. */
const EXCHANGE_COST = 16;
const INTEL_PROTOTYPE = 'uint __attribute__((overloadable)) intel_get_active_channel_mask(void);\n';

function branchesOn(code: KernelCode, lines: number[]): Node[] {
  return code.nodes.filter((node) => {
    const condition = conditionOf(node);
    if (!condition || condition.plainType.includes('vector')) return false;
    const head = node.kind === 'DoStmt' ? { start: node.children[0].end - 1, end: node.end } : node;
    return lines.some((line) => code.holdsLine({ start: head.start, end: condition.end }, line));
  });
}

/** The leader takes its own path, so a loop ends if all its lanes follow the leader. Loops that need to are added. */
function withDependentLoops(code: KernelCode, branches: Node[]): { branches: Node[]; taint: Taint } {
  const counters = branches.flatMap((branch) => countersOf(code, branch)).map((node) => code.cellOf(node));
  const taint = new Taint(code, branches.map(conditionOf) as Node[], counters);
  const loose = code.nodes.filter((node) => {
    const condition = conditionOf(node);
    const leaves = isLoop(node) || node.children.some(({ kind }) => kind === 'BreakStmt');
    return condition && leaves && !branches.includes(node) && taint.changes(condition);
  });
  return loose.length > 0 ? withDependentLoops(code, [...branches, ...loose]) : { branches, taint };
}

function leaderOf(rewrite: Rewrite): string {
  const leader = rewrite.field('uint');
  const group = '(uint)(get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)))';
  rewrite.atStart(`${leader} = (${group} * 1031 + zescope->member / ${rewrite.width}) * 0x9e3779b9;`);
  rewrite.atStart(`${leader} = ((${leader} ^ ${leader} >> 15) * 0x85ebca6b >> 16) % ${rewrite.width};`);
  return leader;
}

/** An exchange in each turn of a short loop would cost more than the turn. False if the branch is no loop that can do without. */
function followAtEntry(rewrite: Rewrite, branch: Node, follow: string): boolean {
  const counted = countedLoop(rewrite.code, branch);
  const counters = countersOf(rewrite.code, branch).map(({ name }) => `${name} = ${follow}(${name}, zescope)`);
  if (counted)
    adjustRange(
      rewrite,
      counted,
      (at, end) => `${end} = ${at} + ${follow}(${at} < ${end} ? ${end} - ${at} : 0, zescope)`,
    );
  if (counters.length > 0) {
    const [test] = branch.children;
    rewrite.replace({ start: branch.start, end: test.start }, `for (${counters.join(', ')}; `);
    rewrite.wrap(test, '', ';');
  }
  return !!counted || counters.length > 0;
}

/** Whether the exchanges at these branches could hide the gain. */
function isCostly(code: KernelCode, { mix }: Subject, branches: Node[]): boolean {
  const lines = mix?.lines.filter(({ line }) => branches.some((one) => code.holdsLine(conditionOf(one)!, line))) ?? [];
  return EXCHANGE_COST * sumOf(lines, (line) => line.branches) > (mix?.stats.valu_insts ?? 0);
}

export const together: Design = {
  kinds: suspected('divergence'),
  change: 'Keep the lanes together',
  async variants(subject) {
    const { dialect } = subject.hardware;
    const exchange = EXCHANGES[dialect];
    if (!exchange) throw new Unsuitable('lanes cannot exchange values on this device');
    const code = await subject.code();
    const lines = subject.findings.flatMap(({ kind, lines = [] }) => (kind === 'divergence' ? lines : []));
    const blamed = branchesOn(code, lines);
    if (blamed.length === 0) throw new Unsuitable('its branches were not found in the source');
    const { branches, taint } = withDependentLoops(code, blamed);
    // Lanes that retry for as long as the leader does can beat it to the atomic for ever.
    const waits = (loop: Node): boolean =>
      !countedLoop(code, loop) && code.accesses.some(({ form, node }) => form === 'atomic' && contains(loop, node));

    const rewrite = new Rewrite(code, subject.width);
    const body = `const uint leader = ${leaderOf(rewrite)}; ${exchange} return active >> leader & 1 ? theirs : value;`;
    const follow = rewrite.define('int', 'int value', body);
    const asking = branches.filter((branch) => !followAtEntry(rewrite, branch, follow));
    for (const branch of asking)
      rewrite.wrap(conditionOf(branch)!, `${follow}(${branch.kind === 'SwitchStmt' ? '' : '!!'}(`, '), zescope)');
    const { text, stepFor } = rewrite.finish(checked(taint, (loop) => isLoop(loop) && !waits(loop)));
    const where = [...new Set(blamed.map(({ start }) => String(code.tokenAt(start).line)))];
    const change = `Keep the lanes together at ${where.length > 1 ? 'lines' : 'line'} ${listed(where)}`;
    return [
      {
        change,
        text: (dialect === 'intel' ? INTEL_PROTOTYPE : '') + text,
        step: stepFor(code.step),
        isRewritten: true,
        isPartial: isCostly(code, subject, asking),
      },
    ];
  },
};
