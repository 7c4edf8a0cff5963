import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { nativePath, packageRoot, programPath } from '../server/system/paths.ts';
import { whenServing } from '../server/testing/serve.ts';
import { planted, type Fault, type Planted } from './planted.ts';
import { enter, show } from './setup/enter.js';
import { built, sidCheckout, syclPrefix } from './setup/paths.js';
import { PRELOAD_LIST, STAND_IN } from './setup/roots.js';
import { putI915 } from './sysfs/i915.ts';
import { Tree } from './sysfs/tree.ts';
import { putXe } from './sysfs/xe.ts';

export const accounts = ['root', 'user'] as const;
export type Account = (typeof accounts)[number];

export interface RunOptions {
  as?: Account;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** More of bubblewrap's arguments, such as `--bind FROM TO`. */
  mounts?: string[];
}

const USER_ID = '1000';
const PLANTED = 'sys/devices/stand-in';

export const syclProgram = (name: string): string => path.join(built, name);

/** What a SYCL program needs, under the old adapter or the one that is the default from Battlemage on. */
export const syclEnv = (adapter: 'v1' | 'v2'): NodeJS.ProcessEnv => ({
  LD_LIBRARY_PATH: path.join(fs.realpathSync(syclPrefix), 'lib'),
  ONEAPI_DEVICE_SELECTOR: 'level_zero:gpu',
  SYCL_UR_USE_LEVEL_ZERO_V2: adapter === 'v2' ? '1' : '0',
});

/** The stage tests what sid's own compiler and headers made. `npm start` builds no test programs, so those stay ours. */
function sidBuildMounts(): string[] {
  const folder = path.join(sidCheckout, 'build/native');
  const outputs = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return outputs.flatMap(({ name }) => ['--ro-bind', path.join(folder, name), nativePath(name)]);
}

/**
 * Intel's real software over a stand-in for the kernel's driver: Debian sid with an Arc B580 under xe, or Debian 12
 * with a Tiger Lake under i915. The project has its usual path there, and is read-only.
 */
export class Machine {
  readonly #top = fs.mkdtempSync(path.join(os.tmpdir(), 'zescope-machine-'));
  readonly #running = new Set<ChildProcessWithoutNullStreams>();
  /** The made-up /sys and /dev/dri. A change to it shows at once. */
  readonly tree = new Tree(path.join(this.#top, 'tree'));
  /** Where commands start. Both accounts can write it, and it has the same path outside. */
  readonly folder = path.join(this.#top, 'work');

  constructor(
    readonly driver: 'xe' | 'i915' = 'xe',
    { pluggedIn = true } = {},
  ) {
    for (const folder of ['sys/devices/system', 'sys/fs/cgroup', 'sys/class/drm', 'sys/bus/pci/devices', 'dev/dri'])
      this.tree.put(folder);
    for (const folder of [this.folder, ...accounts.map((account) => path.join(this.folder, account))]) {
      fs.mkdirSync(folder);
      fs.chmodSync(folder, 0o777);
    }
    fs.writeFileSync(path.join(this.#top, 'preload'), STAND_IN);
    this.plant({ ...planted, ...(driver === 'i915' && { 'timestamp-bits': 36 }) });
    if (pluggedIn) this.plugIn();
  }

  plugIn(): void {
    if (this.driver === 'xe') putXe(this.tree, planted);
    else putI915(this.tree);
  }

  plant(values: Partial<Planted>): void {
    for (const [name, value] of Object.entries(values)) {
      // A reader must never find the file empty.
      this.tree.put(PLANTED, { draft: value });
      fs.renameSync(path.join(this.tree.top, PLANTED, 'draft'), path.join(this.tree.top, PLANTED, name));
    }
  }

  setFault(fault: Fault, holds = true): void {
    if (holds) this.tree.put(PLANTED, { [fault]: '' });
    else fs.rmSync(path.join(this.tree.top, PLANTED, fault));
  }

  /** An attribute, by its path in the tree. */
  read(file: string): string {
    return fs.readFileSync(path.join(this.tree.top, file), 'utf8').trim();
  }

  #mounts(): string[] {
    const usesSidBuild = this.driver === 'xe' && process.env.ZESCOPE_TESTBED_SID_BUILD;
    return [
      // One by one, so that a checkout that only its owner can enter works for the other account too.
      ...fs.readdirSync(packageRoot).flatMap((name) => show(path.join(packageRoot, name))),
      ...(usesSidBuild ? sidBuildMounts() : []),
      ...show(fs.realpathSync(syclPrefix)),
      ...show(this.folder, { writable: true }),
      ...show(path.join(this.tree.top, 'sys'), { to: '/sys', writable: true }),
      ...show('/sys/devices/system'),
      ...['--dev-bind', path.join(this.tree.top, 'dev/dri'), '/dev/dri'],
      ...show(path.join(built, 'stand-in.so'), { to: STAND_IN }),
      ...show(path.join(this.#top, 'preload'), { to: PRELOAD_LIST }),
    ];
  }

  /** The child is bubblewrap: `signal` reaches the command. It starts with no variable of this process. */
  spawn(command: string[], { as = 'root', env, cwd = this.folder, mounts = [] }: RunOptions = {}) {
    const becomeUser = ['setpriv', '--reuid', USER_ID, '--regid', USER_ID, '--clear-groups', '--inh-caps', '-all'];
    const variables = Object.entries({
      HOME: path.join(this.folder, as),
      LANG: 'C.UTF-8',
      ZESCOPE_VERDICT: 'off',
      ...env,
    });
    const [bwrap, ...args] = [
      ...enter(this.driver === 'xe' ? 'sid' : 'bookworm'),
      ...[...this.#mounts(), ...mounts, '--chdir', cwd],
      ...variables.flatMap(([name, value]) => (value === undefined ? [] : ['--setenv', name, value])),
      ...(as === 'user' ? becomeUser : []),
      ...command,
    ];
    const child = spawn(bwrap, args, { env: { PATH: process.env.PATH }, detached: true });
    this.#running.add(child.on('exit', () => this.#running.delete(child)));
    /** Of the command, which is bubblewrap's only child. */
    const pid = (): number => Number(fs.readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8'));
    const signal = (name: NodeJS.Signals): void => {
      if (this.#running.has(child)) process.kill(pid() || child.pid!, name);
    };
    return { child, pid, signal };
  }

  async run(command: string[], options?: RunOptions) {
    const { child } = this.spawn(command, options);
    child.stdin.end();
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { code: code as number | null, stdout, stderr, json: () => JSON.parse(stdout) };
  }

  zescope(args: string[], options?: RunOptions) {
    return this.run(['node', programPath('cli'), ...args], options);
  }

  /** Starts the server on a free port. It ends with the machine. */
  async serve(args: string[] = [], options?: RunOptions) {
    const { child, signal } = this.spawn(
      ['node', programPath('cli'), 'serve', '--port', '0', '--json', ...args],
      options,
    );
    return whenServing(child, signal);
  }

  /** Starts a process that holds the GPU, and whose fdinfo has the planted engine use and memory. */
  async startClient(options?: RunOptions) {
    const script = 'ln -s /usr/bin/sleep /tmp/gpu-client; exec 3</dev/dri/renderD128; echo; exec /tmp/gpu-client 3600';
    const { child, pid, signal } = this.spawn(['sh', '-c', script], options);
    await once(child.stdout, 'data');
    return { pid: pid(), stop: () => signal('SIGKILL') };
  }

  async close(): Promise<void> {
    const exits = [...this.#running].map((child) => (process.kill(-child.pid!, 'SIGKILL'), once(child, 'exit')));
    await Promise.all(exits);
    fs.rmSync(this.#top, { recursive: true, force: true, maxRetries: 5 });
  }
}
