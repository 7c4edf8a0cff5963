// Someone who follows a page of the manual in an empty folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { nativePath, packageRoot, programPath } from '../../../system/paths.ts';
import { temporaryFolder } from '../../../testing/app.ts';
import { testEnv } from '../../../testing/environment.ts';
import { tracedProgram } from '../../../tracing/testing/program.ts';

/** What the manual calls the reader's own programs. */
const PROGRAMS = {
  'my-app': (folder: string) => tracedProgram(folder).opening('immediate', 'copies'),
  'my-opencl-app': () => [nativePath('capture-subject'), 'threads'],
};
const NEEDS_SERVER = /\$ORIGIN\b|--server local|zescope (leases|recordings save)\b/;

function writeScript(file: string, words: string[]) {
  writeFileSync(file, `#!/bin/sh\nexec ${words.map((word) => `'${word}' `).join('')}"$@"\n`, { mode: 0o755 });
}

export class Reader {
  readonly #cwd = temporaryFolder();
  readonly #bin = temporaryFolder();
  readonly #env = {
    ...testEnv,
    PATH: `${this.#bin}:${testEnv.PATH}`,
    ZESCOPE_DATA_DIR: temporaryFolder(),
    ZESCOPE_PORT: '0',
  };
  readonly #exports: string[] = [];
  #stopServer?: () => Promise<unknown>;

  constructor() {
    writeScript(path.join(this.#bin, 'zescope'), [process.execPath, programPath('cli')]);
    writeScript(path.join(this.#bin, 'npx'), []);
    // The folder passes for a checkout, and for a project that has installed the package.
    for (const name of ['examples', 'build']) symlinkSync(path.join(packageRoot, name), path.join(this.#cwd, name));
    mkdirSync(path.join(this.#cwd, 'node_modules'));
    symlinkSync(packageRoot, path.join(this.#cwd, 'node_modules/zescope'));
    onTestFinished(() => this.#stopServer?.().then(() => {}));
  }

  save(file: string, text: string) {
    writeFileSync(path.join(this.#cwd, file), text);
  }

  /** A server counts as done once it has printed its URL, and runs on as if in another terminal. */
  async type(command: string) {
    if (/^(npx )?zescope serve\b/.test(command)) return this.#serve(command);
    if (NEEDS_SERVER.test(command) && !this.#stopServer) await this.#serve('zescope serve --simulate arc');
    for (const [name, words] of Object.entries(PROGRAMS)) {
      if (command.includes(`./${name}`)) writeScript(path.join(this.#cwd, name), words(this.#bin));
    }
    if (command.startsWith('export ')) this.#exports.push(command);
    const { child, ended } = this.#start(command);
    onTestFinished(() => void child.kill());
    return ended;
  }

  #start(command: string) {
    const script = ['set -o pipefail', ...this.#exports, command].join('\n');
    const child = spawn('bash', ['-c', script], { cwd: this.#cwd, env: this.#env, stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    return { child, ended: once(child, 'close').then(([code]) => ({ code: code as number, output })) };
  }

  async #serve(command: string) {
    await this.#stopServer?.();
    const { child, ended } = this.#start(`exec ${command}`);
    this.#stopServer = () => (child.kill(), ended);
    const listening = once(createInterface(child.stdout), 'line').then(([line]) => {
      const token = readFileSync(path.join(this.#env.ZESCOPE_DATA_DIR, 'token'), 'utf8').trim();
      Object.assign(this.#env, { ORIGIN: new URL(/http\S+/.exec(line)![0]).origin, ZESCOPE_TOKEN: token });
      return { code: 0, output: line as string };
    });
    return Promise.race([listening, ended]);
  }
}
