// A kernel in which each hardware thread writes down what the intrinsics tell it, unpacked and untouched.
import type { KernelDevice } from '../../../shared/kernels/device.ts';
import { hasDualSubslices } from '../../../shared/kernels/ip-version.ts';
import { launch } from '../../../shared/kernels/launch.ts';
import type { LoadedLaunch } from '../../kernels/run/loaded-launch.ts';
import type { Subject } from './experiment.ts';
import { launchOnce, readWords, withLoaded } from './launches.ts';
import { SCRAMBLE, lengthened } from './workload.ts';

/** No SIMD width divides it, so each work-group's last thread is partly filled. */
export const SURVEY_GROUP_SIZE = 100;
const MAX_THREADS_PER_GROUP = Math.ceil(SURVEY_GROUP_SIZE / 8);
const MAX_GROUPS = 2048;
/** Enough that threads are still running when those after them start. */
const ROUNDS = 1000;
const SOLO_LAUNCHES = 5;

const FIELDS = {
  group: 'get_group_id(0)',
  lanes: 'get_sub_group_size()',
  width: 'get_max_sub_group_size()',
  activeLanes: 'active',
  slice: 'intel_get_slice_id()',
  dualSubslice: 'intel_get_dual_subslice_id()',
  subslice: 'intel_get_subslice_id()',
  eu: 'intel_get_eu_id()',
  slot: 'intel_get_eu_thread_id()',
  hardwareThread: 'intel_get_hw_thread_id()',
  startLow: 'start',
  startHigh: 'start >> 32',
  endLow: 'end',
  endHigh: 'end >> 32',
  scrambled: 'word',
};
type Field = keyof typeof FIELDS;
const NAMES = Object.keys(FIELDS) as Field[];

// The branch is always taken. It makes the second read of the counter wait for the work.
const SOURCE = `${SCRAMBLE}
kernel void survey(global uint* records, uint rounds) {
  const uint active = popcount(intel_get_active_channel_mask());
  const ulong start = intel_get_cycle_counter();
  const uint word = scramble((uint)start | 1, rounds);
  ulong end = 0;
  if (word != 0) end = intel_get_cycle_counter();
  if (get_sub_group_local_id() != 0) return;
  global uint* record = records + ${NAMES.length} * (${MAX_THREADS_PER_GROUP} * get_group_id(0) + get_sub_group_id());
  ${NAMES.map((name, at) => `record[${at}] = ${FIELDS[name]};`).join('\n  ')}
}`;

const survey = launch.parse({
  source: 'survey.cl',
  files: { 'survey.cl': SOURCE },
  global: SURVEY_GROUP_SIZE,
  local: SURVEY_GROUP_SIZE,
  args: { records: String(NAMES.length * MAX_THREADS_PER_GROUP * MAX_GROUPS), rounds: ROUNDS },
});

export interface Thread extends Omit<Record<Field, number>, `${'start' | 'end'}${'Low' | 'High'}` | 'scrambled'> {
  start: bigint;
  end: bigint;
}

export interface ThreadSurvey {
  hardware: KernelDevice;
  /** As the driver states it for the kernel. */
  simdWidth: number;
  groups: number;
  durationNs: number;
  threads: Thread[];
  /** Launches of one long thread. */
  solos: { cycles: number; durationNs: number }[];
}

async function readThreads(loaded: LoadedLaunch): Promise<Thread[]> {
  const words = await readWords(loaded, 'records');
  const dualSubslices = hasDualSubslices(loaded.session.hardware);
  const wide = (low: number, high: number): bigint => (BigInt(high) << 32n) | BigInt(low);
  const threads: Thread[] = [];
  for (let at = 0; at < words.length; at += NAMES.length) {
    if (words[at + NAMES.indexOf('lanes')] === 0) continue;
    const record = Object.fromEntries(NAMES.map((name, field) => [name, words[at + field]])) as Record<Field, number>;
    const { startLow, startHigh, endLow, endHigh, scrambled, ...ids } = record;
    // Where there are none, the id is whatever its register last held.
    const dualSubslice = dualSubslices ? ids.dualSubslice : 0;
    threads.push({ ...ids, dualSubslice, start: wide(startLow, startHigh), end: wide(endLow, endHigh) });
  }
  return threads;
}

/** As many as the GPU holds at once. */
function groupsThatFill({ cores, slotsPerCore = 1, coresPerCluster = 1 }: KernelDevice, simdWidth: number): number {
  const perCluster = Math.floor((slotsPerCore * coresPerCluster) / Math.ceil(SURVEY_GROUP_SIZE / simdWidth));
  return Math.min(MAX_GROUPS, Math.ceil(cores / coresPerCluster) * Math.max(1, perCluster));
}

async function timeSolos(loaded: LoadedLaunch): Promise<ThreadSurvey['solos']> {
  const step = await lengthened(loaded, { ...loaded.prepared.main, global: [1], local: [1] });
  const solos: ThreadSurvey['solos'] = [];
  while (solos.length < SOLO_LAUNCHES) {
    const { durationNs } = await launchOnce(loaded, step);
    const [{ start, end }] = await readThreads(loaded);
    solos.push({ cycles: Number(end - start), durationNs });
  }
  return solos;
}

export function surveyThreads(subject: Subject): Promise<ThreadSurvey> {
  return withLoaded(subject, { launch: survey }, async (loaded) => {
    const { hardware } = loaded.session;
    const simdWidth = loaded.plain.facts.simdWidth ?? NaN;
    const groups = groupsThatFill(hardware, simdWidth);
    const { durationNs } = await launchOnce(loaded, { ...loaded.prepared.main, global: [groups * SURVEY_GROUP_SIZE] });
    const threads = await readThreads(loaded);
    if (threads.length === 0) throw new Error('The kernel built and launched, but no thread wrote anything.');
    return { hardware, simdWidth, groups, durationNs, threads, solos: await timeSolos(loaded) };
  });
}
