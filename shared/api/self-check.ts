import * as z from 'zod';
import { deviceSelector } from '../model/find-device.ts';
import type { Missing, Provenance } from '../model/reading.ts';
import { endpoint } from '../protocol/endpoint.ts';
import type { Job } from './jobs.ts';

export const SELF_CHECK_VERSION = 1;

/** In the order in which they are checked. */
export const selfCheckAreas = ['counters', 'sysman', 'kernels', 'clocks', 'queries', 'intrinsics'] as const;
export type SelfCheckArea = (typeof selfCheckAreas)[number];

export type Outcome =
  | { verdict: 'holds' | 'differs'; observed: string }
  /** The reason `unsupported` means that the GPU has nothing for the assumption to be about. */
  | { verdict: 'not-checked'; missing: Missing };

/** One thing that zescope's code takes for granted about Intel GPUs, and what became of it. */
export type SelfCheckRow = Outcome & {
  /** The same in every release. */
  id: string;
  area: SelfCheckArea;
  assumed: string;
  /** What in zescope is wrong where it differs. */
  consequence: string;
  provenance: Provenance;
};

/** It is made to be passed on, so it names no serial number, UUID, machine, user or private path. */
export interface SelfCheckReport {
  version: typeof SELF_CHECK_VERSION;
  provenance: Provenance;
  /** `inconclusive`: nothing differs, but something that this GPU has was not checked. */
  verdict: 'holds' | 'differs' | 'inconclusive';
  interrupted: boolean;
  device: { name: string; simulated: boolean; tiles: number };
  /** Of zescope, Linux, the loader, the driver and its libraries. Null for what was not found. */
  versions: Record<string, string | null>;
  machine: {
    intelGpus: { pciId: string; kernelDriver: string | null }[];
    /** Those of Level Zero's variables that are set and change what it lists. */
    settings: Record<string, string>;
    sandboxed: boolean;
  };
  rows: SelfCheckRow[];
}

/** Cancelling the job ends it with a report of what was checked until then. */
export const startSelfCheck = endpoint<Job<SelfCheckReport>>()({
  method: 'POST',
  path: '/self-checks',
  role: 'runner',
  summary: 'Exercise an Intel GPU, and compare what it does with what zescope assumes.',
  input: z.object({
    /** An index or a UUID. By default, the first Intel GPU. */
    device: deviceSelector.optional(),
    areas: z
      .array(z.enum(selfCheckAreas))
      .min(1)
      .default([...selfCheckAreas]),
  }),
});
