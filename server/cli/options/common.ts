// Options that mean the same in every command that has them.
import os from 'node:os';
import path from 'node:path';
import { Option } from 'commander';
import { samplings } from '../../../shared/counters/catalogue.ts';
import type { Config } from '../../app/app.ts';
import { httpUrl, list, option, wholeNumber } from './values.ts';

export const COMMON_HEADING = 'Common options:';

/** As `--server`, the one that runs on the data folder. */
export const LOCAL = 'local';

export interface CommonOptions {
  json?: boolean;
  server?: URL | typeof LOCAL;
  fingerprint?: string;
  device?: string;
  simulate?: string;
  simulateCatalogue?: string;
  dataDir?: string;
  allowFrequencyControl?: boolean;
}

export const under = (heading: string, options: Option[]): Option[] => options.map((each) => each.helpGroup(heading));

/** The common options that also suit `serve`. */
export const appOptions = (): Option[] =>
  under(COMMON_HEADING, [
    option(
      '--simulate <model>',
      'use a simulated Intel GPU: arc, bmg, max, igpu, or auto for one if there is no GPU',
    ).env('ZESCOPE_SIMULATE'),
    option('--simulate-catalogue <file>', 'the simulated GPU’s metric groups, as TSV').env(
      'ZESCOPE_SIMULATE_CATALOGUE',
    ),
    option('--data-dir <folder>', 'for recordings, history and users (default: ~/.local/share/zescope)').env(
      'ZESCOPE_DATA_DIR',
    ),
    option('--json', 'print one JSON document'),
  ]);

export const commonOptions = (): Option[] => [
  ...under(COMMON_HEADING, [
    option('--device <device>', 'an index, a UUID or cpu'),
    option(
      '--server <url>',
      'work through a server: local for the data folder’s, or a URL, with the token in ZESCOPE_TOKEN',
      (text) => (text === LOCAL ? LOCAL : httpUrl(text)),
    ),
    option(
      '--fingerprint <sha256>',
      'trust the server’s certificate if it has this fingerprint (env: ZESCOPE_FINGERPRINT)',
    ),
  ]),
  ...appOptions(),
];

export const countersOption = (description: string): Option => option('-e, --event <counters>', description, list);
export const tileOption = (description: string): Option => option('--tile <tile>', description, wholeNumber(0, 255));
export const nameOption = (): Option => option('--name <name>', 'its name in the library');
export const outputOption = (): Option => option('-o, --output <file>', 'the file to write').makeOptionMandatory();
export const samplingOption = (): Option =>
  new Option('--sampling <mode>', 'time for streaming, or event for queries around a kernel').choices(samplings);

/** An empty value, as of a variable that is set to nothing, counts as none. */
export function configFrom(options: CommonOptions, mode: Config['mode']): Config {
  const { env } = process;
  const dataHome = env.XDG_DATA_HOME || path.join(os.homedir(), '.local/share');
  return {
    mode,
    dataDir: path.resolve(options.dataDir || path.join(dataHome, 'zescope')),
    simulate: options.simulate || undefined,
    simulateCatalogue: options.simulateCatalogue ? path.resolve(options.simulateCatalogue) : undefined,
    allowFrequencyControl: options.allowFrequencyControl,
    env,
  };
}
