import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { loadAddon } from '../../../addons.ts';
import { testEnv } from '../../../testing/environment.ts';
import type { Backend } from '../../runner/backend.ts';
import { openLevelZeroBackend } from '../backend.ts';

/** Makes this test file's process a runner. A driver reads its environment once, so a file has one. */
export function backendInProcess(env: NodeJS.ProcessEnv) {
  const before = process.cwd();
  let folder: string;
  let backend: Backend;
  const uuid = () => loadAddon<{ cards(): { uuid: string }[] }>('metrics').cards()[0].uuid;
  beforeAll(() => {
    folder = mkdtempSync(path.join(os.tmpdir(), 'zescope-test-'));
    process.chdir(folder);
    Object.assign(process.env, testEnv, env);
    backend = openLevelZeroBackend(uuid());
  });
  afterAll(() => {
    backend.close();
    process.chdir(before);
    rmSync(folder, { recursive: true, force: true });
  });
  return {
    uuid,
    backend: () => backend,
    build: (text: string, options: string[] = []) => backend.build({ text, options, kernel: 'k' }),
    upload(values: ArrayBufferView) {
      const buffer = backend.createBuffer(values.byteLength);
      buffer.write(0, bytesOf(values));
      return buffer;
    },
  };
}

export const bytesOf = (values: ArrayBufferView) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
