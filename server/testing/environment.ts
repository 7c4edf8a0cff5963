import { existsSync } from 'node:fs';
import path from 'node:path';
import { packageRoot } from '../system/paths.ts';

// With this set, Node reads every certificate at each start. No program under test leaves this machine.
const { NODE_EXTRA_CA_CERTS, ...inherited } = process.env;

/** Every test goes through the loader's parameter validation. Those that want a run's whole verdict ask for it. */
export const testEnv: NodeJS.ProcessEnv = {
  ...inherited,
  ZE_ENABLE_VALIDATION_LAYER: '1',
  ZE_ENABLE_PARAMETER_VALIDATION: '1',
  ZESCOPE_VERDICT: 'off',
};

/** Public data files are not part of the project. Tests that read them are skipped where the folder is absent. */
export const publicData = process.env.ZESCOPE_TEST_DATA ?? path.join(packageRoot, '../shared/data');
export const hasPublicData = existsSync(publicData);
