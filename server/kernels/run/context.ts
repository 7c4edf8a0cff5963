// What the thread analysis needs to know about a launch, besides its table.
import type { KernelDevice, KernelFacts } from '../../../shared/kernels/device.ts';
import type { ProbeReport, Timing } from '../../../shared/kernels/result.ts';
import { runsKernelsOnCpu } from '../../../shared/model/device.ts';
import { product } from '../../../shared/base/numbers.ts';
import type { LaunchContext, ProbeEffect, Resources } from '../../../shared/threads/context.ts';
import { durationsOf } from '../../../shared/threads/records.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import { localBytesOf } from './failures.ts';
import type { LoadedLaunch } from './loaded-launch.ts';
import type { Measured } from './measure.ts';
import type { Step } from '../arguments/bind.ts';
import { MAX_CYCLES_PER_NS, recordKind } from '../probes/self-timed.ts';
import { noiseNsOf } from './timing.ts';

const COMPARED_FACTS = { simdWidth: 'SIMD width', registers: 'registers', spillBytes: 'spilled bytes' } as const;
/** NVIDIA's SMs hand out each lane's registers in eights. */
const REGISTER_STEP = 8;

/** A kernel's own records may hold any times. Starts further apart than the launch lasted are of several clocks. */
function fitsOneClock(table: ThreadTable, { maxNs }: Timing): boolean {
  const { valid } = durationsOf(table);
  const starts = new BigUint64Array(valid.length).map((_, at) => table.start[valid[at]]).sort();
  return valid.length === 0 || starts[valid.length - 1] - starts[0] <= MAX_CYCLES_PER_NS * maxNs;
}

function probeEffect(plain: Timing, facts: KernelFacts, probe: ProbeReport): ProbeEffect {
  const changes = (Object.keys(COMPARED_FACTS) as (keyof typeof COMPARED_FACTS)[])
    .filter((fact) => facts[fact] !== probe.facts[fact])
    .map((fact) => `${COMPARED_FACTS[fact]} ${facts[fact]} → ${probe.facts[fact]}`);
  return {
    plainNs: plain.medianNs,
    probedNs: probe.time.medianNs,
    noiseNs: noiseNsOf(plain, probe.time),
    changes,
  };
}

/** An XVE's threads share one file: of 1,024 registers, and of 2,048 on Xe3p's data-centre design. */
function largeRegisters({ registers }: KernelFacts, device: KernelDevice): Resources['largeRegisters'] {
  const { dialect, ipVersion = '', slotsPerCore = 0, coresPerCluster = 1 } = device;
  if (dialect !== 'intel' || !registers) return undefined;
  const threadsPerCore = Math.max(1, Math.floor((ipVersion.startsWith('35.11.') ? 2048 : 1024) / registers));
  return threadsPerCore < slotsPerCore ? { registers, threadsPerUnit: threadsPerCore * coresPerCluster } : undefined;
}

export function resourcesOf(step: Step, facts: KernelFacts, device: KernelDevice): Resources | undefined {
  if (device.dialect === 'cpu') return { units: device.cores, threadsPerUnit: 1, threadsPerGroup: 1 };
  const { cores, slotsPerCore, coresPerCluster = 1, localMemoryPerClusterBytes, registersPerCore } = device;
  const { simdWidth, registers } = facts;
  if (!slotsPerCore || !simdWidth) return undefined;
  const localBytes = localBytesOf(step, facts);
  return {
    units: cores / coresPerCluster,
    threadsPerUnit: slotsPerCore * coresPerCluster,
    threadsPerGroup: Math.ceil(product(step.local) / simdWidth),
    groupsPerUnit: device.groupsPerCluster,
    largeRegisters: largeRegisters(facts, device),
    localBytes:
      localMemoryPerClusterBytes && localBytes
        ? { perUnit: localMemoryPerClusterBytes, perGroup: localBytes }
        : undefined,
    registers:
      registersPerCore && registers
        ? { perUnit: registersPerCore, perThread: Math.ceil(registers / REGISTER_STEP) * REGISTER_STEP * simdWidth }
        : undefined,
  };
}

export function contextOf(
  { session, prepared, plain }: LoadedLaunch,
  { time, probe, tables }: Measured,
): LaunchContext {
  const { hardware, device } = session;
  const { main, timing } = prepared;
  const facts = probe?.facts ?? plain.facts;
  const perGroup = prepared.probed.find(({ form }) => form.name === probe?.form)?.form.perGroup;
  const probedKind = hardware.dialect === 'cpu' || perGroup ? 'work-group' : 'thread';
  const own = timing && tables.at(0);
  const record = own ? recordKind(own, main) : probedKind;
  return {
    grid: main.global.map((size, axis) => size / main.local[axis]),
    record,
    sharedClock: runsKernelsOnCpu(device) && (!own || fitsOneClock(own, time)),
    // A kernel's own ids may count something other than cores.
    cores: timing ? undefined : hardware.cores,
    simdWidth: facts.simdWidth,
    resources: record === probedKind ? resourcesOf(main, facts, hardware) : undefined,
    probe: probe ? probeEffect(time, plain.facts, probe) : undefined,
  };
}
