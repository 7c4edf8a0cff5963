import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { ZescopeError, messageWithFix } from '../../../shared/base/errors.ts';
import type { App, Service } from '../../app/app.ts';
import { notBuilt } from '../../system/paths.ts';
import { makeScratchFolder, removeScratchFolder } from '../../system/scratch-folder.ts';
import { autoModel } from './auto-model.ts';
import { readCatalogue } from './catalogue.ts';
import { hasGpu } from './has-gpu.ts';
import { MODELS, driverLibrary, simulatorVariables, type Model } from './variables.ts';

export interface DriverEnvironment {
  /** For every process that may load Level Zero: the configured one, plus what selects the simulated driver. */
  env: NodeJS.ProcessEnv;
  /** The simulated model that is in use, if any. */
  model: Model | null;
  close?: () => Promise<void>;
}

const DEFAULT_MODEL: Model = 'arc';

async function chooseModel(app: App): Promise<Model | null> {
  const { config, log } = app;
  const asked = config.simulate ?? config.env.ZESCOPE_SIMULATOR_MODEL ?? (config.simulateCatalogue && DEFAULT_MODEL);
  if (asked === undefined || (asked === 'auto' && hasGpu())) return null;
  const model = asked === 'auto' ? await autoModel(config.env) : MODELS.find((known) => known === asked);
  if (!model) {
    throw new ZescopeError('input', `There is no simulated model "${asked}".`, {
      fix: `Use --simulate with ${MODELS.join(', ')} or auto.`,
    });
  }
  if (existsSync(driverLibrary())) return model;
  const unbuilt = notBuilt('The simulated driver');
  if (asked !== 'auto') throw unbuilt;
  log.warn(messageWithFix(unbuilt));
  return null;
}

/** A server's machine outlives it, as a real one would. A lone command gets its own, and leaves a server's be. */
async function machineFolder({ config }: App): Promise<{ folder: string; close?: () => Promise<void> }> {
  if (config.mode === 'serve') {
    const folder = path.join(config.dataDir, 'simulator');
    await mkdir(folder, { recursive: true });
    return { folder };
  }
  const folder = makeScratchFolder('simulator');
  return { folder, close: () => removeScratchFolder(folder) };
}

export const driverEnvironment: Service<Promise<DriverEnvironment>> = async (app) => {
  const { env, simulateCatalogue } = app.config;
  const model = await chooseModel(app);
  if (!model) return { env, model };

  const catalogue = simulateCatalogue && readCatalogue(simulateCatalogue);
  const { folder, close } = await machineFolder(app);
  const stateFile = path.resolve(env.ZESCOPE_SIMULATOR_STATE || path.join(folder, `${model}.state`));
  const catalogueFile = catalogue && path.join(folder, 'catalogue.tsv');
  if (catalogueFile) await writeFile(catalogueFile, catalogue);
  return { env: { ...env, ...simulatorVariables({ model, stateFile, catalogueFile }) }, model, close };
};
