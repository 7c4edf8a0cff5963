// Files on their way into and out of the library.
import { createWriteStream } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Job } from '../../shared/api/jobs.ts';
import { exportExtensions, type ExportOptions } from '../../shared/api/recordings.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { RECORDING_EXTENSION, type RecordingInfo } from '../../shared/recordings/recording.ts';
import { refuseLargeImport } from './formats/limits.ts';
import { jobs } from '../app/jobs.ts';
import { Download, type Call } from '../app/route.ts';
import { draftPath } from '../system/atomic-write.ts';
import { fileFailure } from '../system/file-errors.ts';
import { library } from './library.ts';
import { taskRunner } from '../app/task-runner.ts';
import { adoptTask, exportTask } from './tasks.ts';

const contentTypes = { csv: 'text/csv', parquet: 'application/vnd.apache.parquet', chrome: 'application/json' };

const fileName = (name: string, extension: string): string => name.replace(/[^\p{L}\p{N}._ -]+/gu, '-') + extension;

/** A folder in the library for one transfer, so that all a killed task wrote goes with it. */
async function scratchBeside(file: string): Promise<{ folder: string; remove: () => Promise<void> }> {
  const folder = draftPath(file);
  await mkdir(folder);
  return { folder, remove: () => rm(folder, { recursive: true, force: true }) };
}

async function* withinLimit(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let bytes = 0;
  for await (const chunk of body) {
    refuseLargeImport((bytes += chunk.length));
    yield chunk;
  }
}

export async function receive(
  name: string | undefined,
  { app, user, upload, signal }: Call,
): Promise<Job<RecordingInfo>> {
  if (!upload) throw new ZescopeError('input', 'The request’s body must be the file.');
  refuseLargeImport(upload.bytes ?? 0);
  const { id, file } = app.get(library).reserve(upload.bytes);
  const scratch = await scratchBeside(file);
  const [received, target] = ['received', 'adopted'].map((part) => path.join(scratch.folder, part));
  try {
    await pipeline(withinLimit(upload.body.iterator({ destroyOnReturn: false })), createWriteStream(received), {
      signal,
    });
    return app.get(jobs).start('import', user, async (context) => {
      try {
        await app.get(taskRunner).run(adoptTask, { file: received, target, name, owner: user.name }, context);
        await rename(target, file);
        return app.get(library).added(id);
      } finally {
        await scratch.remove();
      }
    });
  } catch (error) {
    await scratch.remove();
    throw fileFailure(error, 'write', 'the upload');
  }
}

export async function download(id: string, { app }: Call): Promise<Download> {
  const recordings = app.get(library);
  const { name } = recordings.info(id);
  const body = (await open(recordings.finishedPathOf(id))).createReadStream().on('close', recordings.hold(id));
  return new Download(body, 'application/vnd.sqlite3', fileName(name, RECORDING_EXTENSION));
}

export async function exported(
  { id, ...options }: ExportOptions & { id: string },
  { app, signal }: Call,
): Promise<Download> {
  const recordings = app.get(library);
  const name = fileName(recordings.info(id).name, exportExtensions[options.format]);
  recordings.finishedPathOf(id);
  const scratch = await scratchBeside(recordings.unusedPath());
  try {
    const target = path.join(scratch.folder, 'export');
    await recordings.withFile(id, (file) =>
      app.get(taskRunner).run(exportTask, { ...options, file, target }, { signal }),
    );
    // The open file outlives its name.
    return new Download((await open(target)).createReadStream(), contentTypes[options.format], name);
  } finally {
    await scratch.remove();
  }
}
