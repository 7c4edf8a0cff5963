import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll } from 'vitest';
import { loadAddon } from '../../../../system/addons.ts';
import { App } from '../../../../app/app.ts';
import { testEnv } from '../../../../testing/environment.ts';
import { compileWithOcloc } from '../../../ocloc/ocloc.ts';
import { gpuOf } from '../../../ocloc/targets.ts';
import { BuildFailure, type Backend } from '../../backend.ts';
import { OWNER } from '../../../../app/users.ts';
import { Workspace } from '../../../process/workspace.ts';
import { openLevelZeroBackend } from '../backend.ts';

/** Makes this test file's process a runner. A driver reads its environment once, so a file has one. */
export function backendInProcess(env: NodeJS.ProcessEnv) {
  const before = process.cwd();
  let folder: string;
  let backend: Backend;
  let app: App;
  const uuid = () => loadAddon<{ cards(): { uuid: string }[] }>('metrics').cards()[0].uuid;
  beforeAll(() => {
    folder = mkdtempSync(path.join(os.tmpdir(), 'zescope-test-'));
    process.chdir(folder);
    Object.assign(process.env, testEnv, env);
    app = new App({ mode: 'command', dataDir: folder, env: process.env }, pino({ level: 'silent' }));
    backend = openLevelZeroBackend(uuid());
  });
  afterAll(async () => {
    backend.close();
    await app.close();
    process.chdir(before);
    rmSync(folder, { recursive: true, force: true });
  });
  const spirvOf = (text: string, options: string[] = []) =>
    Workspace.use({ app, user: OWNER }, async (workspace) => {
      const gpu = await gpuOf(workspace, backend.device);
      const { binary, log } = await compileWithOcloc(workspace, { text, options, gpu, format: 'spirv' });
      if (!binary) throw new BuildFailure(log);
      return binary;
    });
  return {
    uuid,
    backend: () => backend,
    spirvOf,
    build: async (text: string, options: string[] = []) =>
      backend.build({ text, options, kernel: 'k', spirv: await spirvOf(text, options) }),
    upload(values: ArrayBufferView) {
      const buffer = backend.createBuffer(values.byteLength);
      buffer.write(0, bytesOf(values));
      return buffer;
    },
  };
}

export const bytesOf = (values: ArrayBufferView) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
