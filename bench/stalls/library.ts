// Requests that list, fill or change a large library.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { writeText } from '../../server/recordings/formats/export/text-writer.ts';
import type { TestServer } from '../../server/testing/serve.ts';
import * as recordings from '../../shared/api/recordings.ts';
import { addModule } from '../../shared/api/tracing.ts';
import { formatBytes, formatCount } from '../../shared/base/units.ts';
import { writeTorchTrace } from '../support/torch-trace.ts';
import { bytesOf, upload, type Requests } from './client.ts';

const [EVENTS, ROWS, MODULE_BYTES] = [200_000, 50_000, 64 * 2 ** 20];

export function onLibrary(server: TestServer, count: number): Requests {
  const { api } = server;
  const list = async (): Promise<void> =>
    assert((await api.call(recordings.listRecordings, {})).recordings.length > count);
  return {
    [`list ${formatCount(count)} recordings for the first time`]: list,
    'list them again': list,
    'list them as JSON': () => bytesOf(server, recordings.listRecordings, {}),
    'open, rename, delete, restore and erase one': async () => {
      const id = 'copy-1';
      await api.call(recordings.getRecording, { id });
      await api.call(recordings.keepRecording, { id });
      await api.call(recordings.deleteRecording, { id });
      assert.equal((await api.call(recordings.listTrash, {})).recordings.length, 1);
      await api.call(recordings.restoreRecording, { id });
      await api.call(recordings.renameRecording, { id, name: 'Renamed' });
      await api.call(recordings.deleteRecording, { id });
      await api.call(recordings.eraseRecording, { id });
    },
  };
}

/** As unitrace writes the counters of each launch. */
function writeSheet(file: string): void {
  const names = Array.from({ length: 60 }, (_, at) => `COUNT_${at}[events]`);
  writeText(file, (write) => {
    write(`=== Device #0 Metrics ===\n\nKernel,GlobalInstanceId,SubDeviceId,GpuTime[ns],${names.join(',')}\n`);
    for (let row = 0; row < ROWS; row++)
      write(`"kernel${row % 41}",${row},0,50000,${names.map((_, at) => row * at).join(',')}\n`);
  });
}

export function withUploads(server: TestServer, folder: string): Requests {
  const { api } = server;
  const [trace, sheet] = ['trace.json', 'sheet.csv'].map((name) => path.join(folder, name));
  writeTorchTrace(trace, EVENTS);
  writeSheet(sheet);
  const bytes = randomBytes(MODULE_BYTES);
  return {
    [`import a trace of ${formatCount(EVENTS)} events`]: () => upload(server, trace),
    [`import a table of ${formatCount(ROWS)} launches, and read the longest page of it`]: async () => {
      const id = await upload(server, sheet);
      const [{ id: first }] = (await api.call(recordings.getRecording, { id })).sheets;
      const page = await api.call(recordings.getSheet, { id, sheet: first, sort: 1, limit: 5000 });
      assert.equal(page.total, ROWS);
    },
    [`record a program, keep its module of ${formatBytes(MODULE_BYTES)}, and read it`]: async () => {
      const { id } = await api.call(recordings.startRecording, { command: ['app'], trace: 'sampled' });
      await api.call(recordings.attendRecording, { id });
      await api.call(recordings.pauseTrace, { id, paused: true });
      const kernels = [{ name: 'k', symbol: 'k', binary: 'module', device: 'gpu', addresses: [] }];
      await api.call(addModule, { id, binary: 'module', bytes, kernels });
      await api.call(recordings.stopRecording, { id, exitCode: 0 });
      assert.deepEqual(await api.call(recordings.listTracedKernels, { id }), { kernels });
      assert((await bytesOf(server, recordings.getKernelCode, { id, kernel: 0 })) > MODULE_BYTES);
    },
  };
}
