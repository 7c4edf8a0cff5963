import { launchEvidence } from '../verdict/counters/launch.ts';
import { verdictOf } from '../verdict/verdict.ts';
import type { RunResult } from './result.ts';

/** A run with an Intel GPU's counters gets their verdict, which ranks the findings of its threads with its own. */
export function withVerdict(run: RunResult): RunResult {
  const { counters = [], time, facts, device, hardware, threads, findings } = run;
  const evidence = launchEvidence(counters, {
    timeNs: time.medianNs,
    code: facts,
    device: {
      name: device.name,
      deviceId: hardware.deviceId,
      ipVersion: hardware.ipVersion,
      xves: hardware.cores / device.tiles,
    },
  });
  return evidence
    ? { ...run, ...verdictOf({ ...evidence, found: findings, checked: threads ? ['thread timing'] : [] }) }
    : run;
}
