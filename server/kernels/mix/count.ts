// From how often the machine ran each block and site to the counts of lines and accesses.
import { sumOf } from '../../../shared/base/numbers.ts';
import type { MixAccess, Stride } from '../../../shared/kernels/mix/access.ts';
import { countsFrom, type CountName, type Counts } from '../../../shared/kernels/mix/stats.ts';
import type { SlowOperation } from '../../../shared/verdict/executed.ts';
import { ACCESS_COUNTS, BLOCK_COUNTS, type SiteTally, type Tallies } from './addon.ts';
import type { Graph, Issue, Site } from './machine/graph.ts';
import type { MemoryObject } from './machine/objects.ts';

const MAX_STRIDES = 8;

type AccessCounts = Record<(typeof ACCESS_COUNTS)[number], number>;

function named<Name extends string>(names: readonly Name[], valueAt: (at: number) => number): Record<Name, number> {
  return Object.fromEntries(names.map((name, at) => [name, valueAt(at)])) as Record<Name, number>;
}

const CLASSES = {
  branch: 'branches',
  barrier: 'barriers',
  'sub-group': 'sub_group_insts',
  matrix: 'matrix_insts',
} as const;

function addIssue(line: Counts, { kind, varying, work }: Issue, runs: number, lanes: number): void {
  line[kind !== 'alu' ? CLASSES[kind] : varying ? 'valu_insts' : 'salu_insts'] += runs;
  if (kind === 'alu' && varying) line.thread_cycles_valu += lanes;
  if (!work) return;
  line[work.count] += work.amount * lanes;
  if (work.count !== 'matrix_int_ops') line.flops += work.amount * lanes;
}

function classOf({ form, direction, varying }: Site, space: 'global' | 'local'): CountName | undefined {
  if (form === 'generic') return space === 'local' ? 'flat_lds_insts' : 'flat_vmem_insts';
  if (space === 'local') return 'lds_no_flat_insts';
  return direction === 'atomic' ? undefined : `${varying ? 'vector' : 'scalar'}_mem_${direction}s`;
}

function addAccess(line: Counts, site: Site, space: 'global' | 'local', counts: AccessCounts): void {
  const name = classOf(site, space);
  if (name) line[name] += counts.issues;
  if (space === 'global') line.global_accesses += counts.issues;
  if (site.form === 'block' || site.form === 'image') line[`${site.form}_accesses`] += counts.issues;
  if (site.direction === 'atomic') line.atomics += counts.issues;
  if (site.direction !== 'write') line[`${space}_bytes_read`] += counts.bytes;
  if (site.direction !== 'read') line[`${space}_bytes_written`] += counts.bytes;
  line.cache_lines += counts.cacheLines;
  line.cache_lines_needed += counts.cacheLinesNeeded;
  line.uncoalesced_accesses += counts.uncoalesced;
  line.lds_bank_conflicts += counts.bankConflicts;
}

/** Line 0 has what belongs to no line of the main file. */
export function countLines({ blocks, sites }: Graph, tallies: Tallies): ({ line: number } & Counts)[] {
  const lines = new Map<number, Counts>();
  const at = (line: number): Counts =>
    lines.get(line) ??
    lines
      .set(
        line,
        countsFrom(() => 0),
      )
      .get(line)!;
  for (const { index, issues, line } of blocks) {
    const { runs, lanes, diverged, idleLanes } = named(
      BLOCK_COUNTS,
      (count) => tallies.blocks[index * BLOCK_COUNTS.length + count],
    );
    if (runs === 0) continue;
    for (const issue of issues) addIssue(at(issue.line), issue, runs, lanes);
    at(line).divergent_branches += diverged;
    at(line).idle_cycles_valu += idleLanes;
  }
  for (const { site, space, counts } of tallies.accesses) {
    if (space !== 'private')
      addAccess(
        at(sites[site].line),
        sites[site],
        space,
        named(ACCESS_COUNTS, (count) => counts[count]),
      );
  }
  return [...lines]
    .filter(([, counts]) => Object.values(counts).some(Boolean))
    .map(([line, counts]) => ({ line, ...countsFrom((name) => Math.round(counts[name])) }));
}

export function listSlowMath({ blocks }: Graph, tallies: Tallies): SlowOperation[] {
  const found = new Map<string, SlowOperation>();
  for (const { index, issues } of blocks) {
    const runs = tallies.blocks[index * BLOCK_COUNTS.length + BLOCK_COUNTS.indexOf('runs')];
    for (const { line, slow, varying } of issues) {
      if (!slow || !varying || runs === 0) continue;
      const key = `${line} ${slow.operation}`;
      const before = found.get(key)?.issues ?? 0;
      found.set(key, { line, operation: slow.operation, issues: before + Math.round(runs * slow.elements) });
    }
  }
  return [...found.values()].sort((a, b) => a.line - b.line);
}

function stridesOf(parts: SiteTally[]): Stride[] {
  const all = parts.flatMap(({ strides }) => strides);
  const total = sumOf(all, ({ issues }) => issues);
  const shares = new Map<number | null, number>();
  for (const { bytes, issues } of all) shares.set(bytes, (shares.get(bytes) ?? 0) + issues);
  return [...shares]
    .map(([bytes, issues]) => ({ bytes, share: issues / total }))
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_STRIDES);
}

/** The copies of an access that inlining or unrolling made are one again, if they touch the same buffer. */
export function listAccesses({ sites }: Graph, objects: MemoryObject[], tallies: Tallies): MixAccess[] {
  const merged = new Map<string, SiteTally[]>();
  for (const tally of tallies.accesses) {
    const { line, column, direction, form } = sites[tally.site];
    const key = [line, column, direction, form, tally.space, objects[tally.object]?.name].join();
    if (!merged.get(key)?.push(tally)) merged.set(key, [tally]);
  }
  const accesses = [...merged.values()].flatMap((parts): MixAccess[] => {
    const [{ site, space, object }] = parts;
    const { line, column, direction, form } = sites[site];
    const { queued, ...counts } = named(ACCESS_COUNTS, (at) => Math.round(sumOf(parts, (part) => part.counts[at])));
    if (counts.issues === 0) return [];
    const most = (name: 'addresses' | 'hottestShare'): number => parts.reduce((a, part) => Math.max(a, part[name]), 0);
    const contention = {
      lanesPerAddress: queued / counts.issues,
      addresses: most('addresses'),
      hottestShare: most('hottestShare'),
    };
    const strides = form === 'block' ? [] : stridesOf(parts);
    const buffer = (objects[object] ?? objects[0]).name;
    return [
      {
        line,
        column,
        direction,
        space,
        form,
        buffer,
        ...counts,
        strides,
        contention: direction === 'atomic' ? contention : undefined,
      },
    ];
  });
  return accesses.sort((a, b) => a.line - b.line || a.column - b.column);
}
