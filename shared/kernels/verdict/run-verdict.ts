// A run's verdict, from whatever has been gathered of it: counters, threads, the mix, assembly and ceilings.
import { product } from '../../base/numbers.ts';
import { runsKernelsOnCpu } from '../../model/device.ts';
import { limitFromResources } from '../../threads/occupancy.ts';
import type { Resources } from '../../threads/context.ts';
import { launchEvidence } from '../../verdict/counters/launch.ts';
import { demandOf, secondsFor } from '../../verdict/demand.ts';
import type { CodeFacts, KernelEvidence, Unchecked } from '../../verdict/evidence.ts';
import { NEEDS_MIX, ranked } from '../../verdict/rules/sites.ts';
import { settled, suspectsOf, type Verdict } from '../../verdict/verdict.ts';
import type { DeviceCeilings } from '../ceilings.ts';
import { hasWideEus } from '../ip-version.ts';
import type { IsaKernel, IsaLine } from '../isa/listing.ts';
import type { MixResult } from '../mix/result.ts';
import { threadFindingsOf, type RunResult } from '../result.ts';
import { executedOf } from './executed.ts';
import { loadsOf } from './loads.ts';
import { withGains } from './thread-gains.ts';

const LINES_BLAMED = 4;
const OF_MIX = ['bank conflicts', 'atomics'];
const OF_GPU = ['launch size', 'work-group size', 'occupancy'];
const CAVEATS = {
  counts:
    'FLOPs and bytes are modelled, by the instruction mix, over the measured time. A byte of a buffer counts once each way, however often it is read. The peaks were measured on this device.',
  estimates: 'The shares of all vector arithmetic, L1 and local memory count the source as written, and are estimates.',
  cpu: 'It ran on a CPU, so its time, rates and peaks are a CPU’s. The gains of findings about its code come from a model of a GPU.',
};

/** The evidence that takes longer than the run itself. */
export interface Gathered {
  mix?: MixResult;
  isa?: IsaKernel;
  ceilings?: DeviceCeilings;
  /** Of the plain kernel, where the run's context has those of the probed one. */
  resources?: Resources;
  privateArrays?: { name: string; line: number }[];
  /** Why a part is absent, to follow "which": `was turned off`. */
  lacking: { mix?: string; isa?: string; ceilings?: string };
}

function codeOf({ facts, hardware, device }: RunResult, isa?: IsaKernel): CodeFacts {
  const { maxGroupSize: _, ...code } = facts;
  if (hardware.dialect === 'nvidia') return { ...code, registerBytes: 4 };
  if (hardware.dialect !== 'intel') return code;
  // The simulated driver compiles for the host's CPU, so only Intel's compiler knows these.
  const compiled = device.simulated && {
    registers: isa?.registers ?? undefined,
    spillBytes: isa?.spillBytes,
    privateBytes: isa && isa.privateBytes * isa.simdWidth,
  };
  return {
    ...code,
    ...compiled,
    registerBytes: hasWideEus(hardware.ipVersion) ? 64 : 32,
  };
}

function blameOf({ isa, privateArrays }: Gathered): KernelEvidence['blame'] {
  if (!isa) return { privateArrays };
  const busiest = (count: (line: IsaLine) => number): number[] =>
    ranked(isa.lines, count)
      .flatMap(({ line }) => line ?? [])
      .slice(0, LINES_BLAMED);
  return {
    spillLines: busiest(({ spills, fills }) => spills + fills),
    privateLines: busiest(({ privateReads, privateWrites }) => privateReads + privateWrites),
    privateArrays: isa.privateArrays.length > 0 ? isa.privateArrays : privateArrays,
  };
}

function launchOf({ device, global, local }: RunResult, resources?: Resources): Partial<KernelEvidence> {
  if (!resources || device.kind === 'cpu') return {};
  const { units, threadsPerUnit, threadsPerGroup } = resources;
  return {
    events: { threads: (product(global) / product(local)) * threadsPerGroup },
    threadSlots: units * threadsPerUnit,
    resident: limitFromResources(resources),
  };
}

function labEvidence(run: RunResult, gathered: Gathered): KernelEvidence {
  const { mix, isa, ceilings = {}, resources } = gathered;
  const known: KernelEvidence = {
    timeNs: run.time.medianNs,
    code: codeOf(run, isa),
    blame: blameOf(gathered),
    // The simulated GPU's time is a CPU's, so only the model can say what more threads would gain.
    ...(mix || !run.device.simulated ? launchOf(run, resources) : {}),
  };
  if (!mix) return known;
  const modelled = { ...known, executed: executedOf(run, mix, ceilings) };
  const { machine } = modelled.executed;
  const isOnCpu = runsKernelsOnCpu(run.device);
  return {
    ...modelled,
    ...(known.timeNs > 0 && loadsOf(modelled, mix.stats, ceilings)),
    modelledNs: isOnCpu ? 1e9 * secondsFor(demandOf(modelled), machine) : undefined,
    caveats: [CAVEATS.counts, ...(isOnCpu ? [CAVEATS.cpu] : machine.isMeasured ? [CAVEATS.estimates] : [])],
  };
}

/** Hardware's counts take the place of modelled ones. */
function withCounters(lab: KernelEvidence, { counters = [], device, hardware }: RunResult): KernelEvidence {
  const { deviceId, ipVersion, cores } = hardware;
  const counted = launchEvidence(counters, {
    timeNs: lab.timeNs,
    code: lab.code,
    device: { name: device.name, deviceId, ipVersion, xves: cores / device.tiles },
  });
  if (!counted) return { ...lab, sources: ['source'] };
  const caveats = [...(counted.caveats ?? []), ...(lab.modelledNs === undefined ? [] : [CAVEATS.cpu])];
  if (counted.unusable && lab.executed)
    return {
      ...lab,
      sources: ['source'],
      caveats: [
        ...(lab.caveats ?? []),
        `The counters were left out. ${counted.unusable.replace(/^No verdict: (.)/, (_, first: string) => first.toUpperCase())}`,
      ],
    };
  return { ...lab, cachedAbovePerSecond: undefined, ...counted, caveats, sources: ['source', 'counters'] };
}

/** The rules know what they lack, and the run knows why. */
function explained({ what, needs }: Unchecked, run: RunResult, { lacking }: Gathered): Unchecked {
  const because = (part: string, reason?: string): Unchecked => ({
    what,
    needs: reason ? `${part}, which ${reason}` : needs,
  });
  if (run.device.kind === 'cpu' && [...OF_GPU, 'spills'].includes(what)) return { what, needs: 'a GPU' };
  if (what === 'spills') return because('the assembly', lacking.isa);
  const isOfMix = needs === NEEDS_MIX || [...OF_MIX, ...OF_GPU, 'private memory'].includes(what);
  return isOfMix ? because(NEEDS_MIX, lacking.mix) : { what, needs };
}

/** Its findings are not yet ranked, so that experiments can try them all. */
export function runSuspects(run: RunResult, gathered: Gathered): Verdict {
  const { mix, lacking } = gathered;
  const evidence = withCounters(labEvidence(run, gathered), run);
  // With the mix, a rule says the same of part-filled sub-groups, and knows the gain.
  const ofThreads = threadFindingsOf(run).filter(({ kind }) => !mix || kind !== 'simd-lanes');
  const faults = mix?.findings.filter(({ severity }) => severity === 'error') ?? [];
  const verdict = suspectsOf({
    ...evidence,
    found: [...faults, ...withGains(ofThreads, run, evidence)],
    checked: [
      ...(evidence.checked ?? []),
      ...(mix ? ['bounds', 'races'] : []),
      ...(run.threads ? ['thread timing'] : []),
    ],
    unchecked: [
      ...(evidence.unchecked ?? []),
      ...(mix ? [] : ['bounds', 'races'].map((what) => ({ what, needs: NEEDS_MIX }))),
      ...(run.threads ? [] : [{ what: 'thread timing', needs: 'thread records' }]),
      ...(lacking.ceilings ? [{ what: 'the ceilings', needs: `their measurement, which ${lacking.ceilings}` }] : []),
    ],
  });
  const { bottleneck } = verdict;
  if (runsKernelsOnCpu(run.device) && bottleneck.limiter !== 'unknown')
    bottleneck.message += run.device.simulated ? ' This GPU is simulated, on the CPU.' : ' These figures are a CPU’s.';
  return { ...verdict, unchecked: verdict.unchecked.map((each) => explained(each, run, gathered)) };
}

export function withVerdict(run: RunResult, verdict: Verdict): RunResult {
  return { ...run, ...settled(verdict), threadFindings: threadFindingsOf(run) };
}
