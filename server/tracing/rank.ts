// A process's rank in a job, from the variables that its launcher sets.
import path from 'node:path';

/**
 * The innermost launcher comes first: torchrun may run under mpirun, and that in a Slurm job. A variable that is also
 * set outside of such jobs counts only with a `size` above 1. `local` is the rank among those of one machine.
 */
const LAUNCHERS: { rank: string; local?: string; size?: string }[] = [
  { rank: 'RANK', local: 'LOCAL_RANK', size: 'WORLD_SIZE' },
  { rank: 'OMPI_COMM_WORLD_RANK', local: 'OMPI_COMM_WORLD_LOCAL_RANK' },
  { rank: 'MV2_COMM_WORLD_RANK', local: 'MV2_COMM_WORLD_LOCAL_RANK' },
  { rank: 'PMI_RANK', local: 'MPI_LOCALRANKID' },
  { rank: 'PALS_RANKID', local: 'PALS_LOCAL_RANKID' },
  { rank: 'PMIX_RANK' },
  { rank: 'SLURM_PROCID', local: 'SLURM_LOCALID', size: 'SLURM_STEP_NUM_TASKS' },
];

export const RANK_VARIABLES = LAUNCHERS.flatMap(({ rank, size }) => (size ? [rank, size] : [rank]));

type Variables = Record<string, string | undefined>;

const launchersOf = (env: Variables): typeof LAUNCHERS =>
  LAUNCHERS.filter(({ rank, size }) => /^\d{1,9}$/.test(env[rank] ?? '') && (!size || Number(env[size]) > 1));

export function rankIn(env: Variables): number | undefined {
  const launcher = launchersOf(env).at(0);
  return launcher && Number(env[launcher.rank]);
}

/** False if the launcher does not say. */
export function followsAnotherRankHere(env: Variables): boolean {
  return launchersOf(env).some(({ local }) => local !== undefined && Number(env[local]) > 0);
}

/** `run.zescope` becomes `run.rank3.zescope`. */
export function fileOfRank(file: string, rank: number | '*'): string {
  const extension = path.extname(file);
  return `${file.slice(0, file.length - extension.length)}.rank${rank}${extension}`;
}
