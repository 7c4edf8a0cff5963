import { sumOf } from '../../base/numbers.ts';

/** What is counted, for a launch and for each source line. The first nine are named as in gem5's GPU compute unit. */
export const countDescriptions = {
  valu_insts: 'Vector ALU instructions issued',
  salu_insts: 'Scalar ALU instructions issued',
  lds_no_flat_insts: 'Accesses to __local memory issued',
  flat_vmem_insts: 'Accesses to global memory through a generic pointer',
  flat_lds_insts: 'Accesses to __local memory through a generic pointer',
  vector_mem_reads: 'Vector reads of global or constant memory issued',
  vector_mem_writes: 'Vector writes to global memory issued',
  scalar_mem_reads: 'Scalar reads of global or constant memory issued',
  scalar_mem_writes: 'Scalar writes to global memory issued',
  branches: 'Conditional branches issued',
  divergent_branches: 'Branches at which the active lanes went different ways',
  barriers: 'Barriers issued',
  atomics: 'Atomic operations issued, global or __local',
  sub_group_insts: 'Shuffles, votes, reductions and scans issued',
  matrix_insts: 'Matrix multiply-adds (DPAS) issued',
  block_accesses: 'The accesses that were a sub-group’s block reads or writes',
  image_accesses: 'The accesses that read or wrote an image’s pixels',
  flops: 'Floating-point operations of all active lanes; a multiply-add is two',
  flops_fp64: 'The part of flops that is in double precision',
  flops_fp32: 'The part of flops that is in single precision',
  flops_fp16: 'The part of flops that is in half precision',
  flops_matrix: 'The part of flops that matrix instructions did',
  matrix_int_ops: 'Integer operations of matrix instructions; a multiply-add is two',
  global_bytes_read: 'Bytes of global and constant memory that lanes read',
  global_bytes_written: 'Bytes of global memory that lanes wrote',
  local_bytes_read: 'Bytes of __local memory that lanes read',
  local_bytes_written: 'Bytes of __local memory that lanes wrote',
  global_accesses: 'Reads, writes and atomics issued to global or constant memory',
  cache_lines: '64-byte lines touched, summed over global accesses',
  cache_lines_needed: 'The fewest lines that could hold the same bytes',
  uncoalesced_accesses: 'Global accesses that touched at least twice the lines needed, and two more',
  lds_bank_conflicts: 'Extra passes over __local memory because lanes met in a bank',
  thread_cycles_valu: 'Active lanes, summed over vector ALU instructions',
  idle_cycles_valu: 'Lanes switched off by a branch, summed over vector ALU instructions',
} as const;

export type CountName = keyof typeof countDescriptions;
export type Counts = Record<CountName, number>;
export const countNames = Object.keys(countDescriptions) as CountName[];

/** A ratio is null where its denominator is zero. */
export interface Derived {
  inst_cycles_valu: number;
  inst_cycles_salu: number;
  valu_utilization: number | null;
  cache_lines_per_access: number | null;
}

export type MixStats = { wavefronts: number } & Counts & Record<`${CountName}_per_wf`, number> & Derived;

export const statDescriptions = {
  wavefronts: 'Sub-groups in the launch',
  ...Object.fromEntries(
    countNames.flatMap((name) => [
      [name, countDescriptions[name]],
      [`${name}_per_wf`, `${name} per sub-group`],
    ]),
  ),
  inst_cycles_valu: 'Cycles of the vector ALU, at one per issue',
  inst_cycles_salu: 'Cycles of the scalar ALU, at one per issue',
  valu_utilization: 'Percentage of lanes active in vector ALU instructions',
  cache_lines_per_access: '64-byte lines touched per global access',
} as Record<keyof MixStats, string>;

export function countsFrom(valueOf: (name: CountName) => number): Counts {
  return Object.fromEntries(countNames.map((name) => [name, valueOf(name)])) as Counts;
}

export function derive(counts: Counts, width: number): Derived {
  const { valu_insts, salu_insts, thread_cycles_valu, cache_lines, global_accesses } = counts;
  return {
    inst_cycles_valu: valu_insts,
    inst_cycles_salu: salu_insts,
    valu_utilization: valu_insts > 0 ? (100 * thread_cycles_valu) / (width * valu_insts) : null,
    cache_lines_per_access: global_accesses > 0 ? cache_lines / global_accesses : null,
  };
}

export function launchStats(lines: Counts[], wavefronts: number, width: number): MixStats {
  const totals = countsFrom((name) => sumOf(lines, (line) => line[name]));
  const withAverages = countNames.flatMap((name) => [
    [name, totals[name]],
    [`${name}_per_wf`, totals[name] / wavefronts],
  ]);
  return { wavefronts, ...Object.fromEntries(withAverages), ...derive(totals, width) } as MixStats;
}

/** Through any pointer. */
export const localAccesses = (counts: Counts): number => counts.lds_no_flat_insts + counts.flat_lds_insts;

/** Instructions of every class. */
export function issued(counts: Counts): number {
  const { valu_insts, salu_insts, sub_group_insts, matrix_insts, global_accesses, branches, barriers } = counts;
  return (
    valu_insts +
    salu_insts +
    sub_group_insts +
    matrix_insts +
    localAccesses(counts) +
    global_accesses +
    branches +
    barriers
  );
}
