import { describe } from 'vitest';

const vendors = process.env.ZESCOPE_TEST_INTEL_CPU;

/** The environment in which the CPU is Intel's runtime. Every other test runs on PoCL. */
export const intelCpuEnv = { OCL_ICD_VENDORS: vendors };
export const describeOnIntelCpu = describe.skipIf(!vendors);
