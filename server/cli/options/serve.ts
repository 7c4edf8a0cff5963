import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Command, Option } from 'commander';
import { roles } from '../../../shared/protocol/endpoint.ts';
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import { decodeSource } from '../../../shared/base/text.ts';
import { nearMatches } from '../../../shared/counters/near-matches.ts';
import type { ServerOptions } from '../../api/http/server.ts';
import { appOptions, under, type CommonOptions } from './common.ts';
import { duration, httpUrl, list, option, wholeNumber } from './values.ts';

export interface ServeOptions extends CommonOptions, ServerOptions {
  config?: string;
  tlsCert?: string;
  tlsKey?: string;
  plainHttp?: boolean;
  allowUnsandboxed?: boolean;
  disconnectGrace?: number;
  sampleOnDemand?: boolean;
  webhook?: URL;
  liveMemory?: number;
  historySize?: number;
  librarySize?: number;
}

const folderUrl = (text: string): URL => httpUrl(text.endsWith('/') ? text : `${text}/`);

export const serveOptions = (): Option[] => [
  option('--config <file>', 'read options from a YAML file, by their names without the dashes'),
  option('--allow-frequency-control', 'let an admin set frequency ranges'),
  option('--sample-on-demand', 'sample telemetry only while someone is watching, so that the GPU can sleep'),
  option('--webhook <url>', 'post alerts to this URL', httpUrl),
  option('--live-memory <MiB>', 'memory for the latest full-rate samples (default: 48)', wholeNumber(8, 65_536)),
  option('--history-size <MiB>', 'disk for the history (default: 512)', wholeNumber(4, 1_048_576)),
  option('--library-size <MiB>', 'disk for recordings and kernel runs (default: 65536)', wholeNumber(1, 2 ** 30)),
  ...under('Network options:', [
    option('--host <address>', 'the address to listen on; off loopback, with HTTPS').default('127.0.0.1'),
    option('--port <port>', 'the port; 0 takes any free one (default: 7420, or a free one)', wholeNumber(0, 65_535)),
    option('--allow-host <names>', 'other names that browsers may reach it by', list),
    option('--tls-cert <file>', 'serve HTTPS with this PEM certificate, in place of a generated one'),
    option('--tls-key <file>', 'the certificate’s PEM key'),
    option('--plain-http', 'serve HTTP even off loopback, where tokens then cross the network in the clear'),
    option('--public-url <url>', 'its URL behind a reverse proxy, with any path prefix', folderUrl),
    option('--trusted-proxy <addresses>', 'addresses or CIDR ranges whose headers are believed', list),
  ]),
  ...under('Team options:', [
    option('--proxy-user-header <header>', 'the header in which a trusted proxy names the user'),
    option('--proxy-role <role>', 'the role of a user whom the proxy names for the first time')
      .choices(roles)
      .default('viewer'),
    option('--allow-unsandboxed', 'run uploaded kernels even where no sandbox can start'),
    option(
      '--disconnect-grace <duration>',
      'how long a user’s leases outlive their last page (default: 15s)',
      duration,
    ),
  ]),
  ...appOptions(),
];

const SWITCH_WORDS = new Map(Object.entries({ true: true, 1: true, yes: true, false: false, 0: false, no: false }));

/** Gives an option a value from outside the command line, unless a source that outranks this one already has. */
function fill(command: Command, setting: Option, text: string, source: 'env' | 'config', origin: string): void {
  const key = setting.attributeName();
  if ((command.getOptionValueSource(key) ?? 'default') !== 'default') return;
  try {
    const value = setting.isBoolean()
      ? SWITCH_WORDS.get(text.toLowerCase())
      : (setting.parseArg?.<unknown>(text, undefined) ?? text);
    if (value === undefined) throw new Error('It must be true or false.');
    command.setOptionValueWithSource(key, value, source);
  } catch (error) {
    throw new ZescopeError('input', `${origin} cannot be "${text}". ${messageOf(error)}`);
  }
}

async function readConfig(file: string): Promise<[string, unknown][]> {
  // Loaded here, since every command would otherwise start that much later.
  const { parse: parseYaml } = await import('yaml');
  try {
    const settings: unknown = parseYaml(decodeSource(readFileSync(file))) ?? {};
    if (typeof settings !== 'object' || Array.isArray(settings)) {
      throw new Error('it must hold lines such as "port: 7420"');
    }
    return Object.entries(settings as object).filter(([, value]) => value !== null);
  } catch (error) {
    throw new ZescopeError('input', `Cannot read ${file}: ${messageOf(error)}`);
  }
}

async function fillFromFile(command: Command, file: string): Promise<void> {
  const names = command.options.map((setting) => setting.name());
  for (const [name, value] of await readConfig(file)) {
    const setting = command.options.find((candidate) => candidate.name() === name);
    if (!setting) {
      const [near] = nearMatches(name, names);
      throw new ZescopeError('input', `${file} has an unknown setting "${name}".`, {
        fix: near && `Did you mean "${near}"?`,
      });
    }
    const text = [value]
      .flat()
      .map((item) => (typeof item === 'string' ? item : JSON.stringify(item)))
      .join(',');
    const isPath = /<(file|folder)/.test(setting.flags);
    fill(command, setting, isPath ? path.resolve(path.dirname(file), text) : text, 'config', `"${name}" in ${file}`);
  }
}

/** The command line outranks the environment, where `--tls-cert` is ZESCOPE_TLS_CERT, and that outranks the file. */
export async function readServeOptions(command: Command, env: NodeJS.ProcessEnv): Promise<ServeOptions> {
  for (const setting of command.options) {
    const variable = `ZESCOPE_${setting.name().toUpperCase().replaceAll('-', '_')}`;
    if (env[variable]) fill(command, setting, env[variable], 'env', variable);
  }
  const options = command.opts<ServeOptions>();
  if (options.config) await fillFromFile(command, options.config);
  if (!options.tlsCert !== !options.tlsKey) throw new ZescopeError('input', '--tls-cert and --tls-key go together.');
  if (options.plainHttp && options.tlsCert)
    throw new ZescopeError('input', 'Give --plain-http or --tls-cert, not both.');
  if (options.proxyUserHeader && !options.trustedProxy) {
    throw new ZescopeError('input', '--proxy-user-header needs --trusted-proxy, or anyone could send that header.');
  }
  return options;
}
