// A command's FILE is a path, or else the id of a recording in the library: this machine's, or that of --server.
import { createWriteStream, existsSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Api } from '../../../shared/api/endpoint.ts';
import { HttpApi } from '../../../shared/api/http-api.ts';
import { downloadRecording, getRecording } from '../../../shared/api/recordings.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import { withTemporaryFolder } from '../../recordings/any-file.ts';
import { library } from '../../recordings/library.ts';
import type { Session } from '../session.ts';

export async function downloadTo(file: string, api: HttpApi, id: string): Promise<void> {
  const { body } = await api.fetch(api.url(downloadRecording, { id }));
  await pipeline(body!, createWriteStream(file));
}

async function isInLibrary(api: Api, id: string): Promise<boolean> {
  if (existsSync(id) || !/^[^./][^/]{0,199}$/.test(id)) return false;
  try {
    return Boolean(await api.call(getRecording, { id }));
  } catch (error) {
    if (error instanceof ZescopeError && error.kind === 'not-found') return false;
    throw error;
  }
}

export async function withSource<Result>(
  { api, app }: Session<object>,
  source: string,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  if (!(await isInLibrary(api, source))) return work(source);
  if (!(api instanceof HttpApi)) return work(app.get(library).pathOf(source));
  return withTemporaryFolder(async (folder) => {
    const file = path.join(folder, source);
    await downloadTo(file, api, source);
    return work(file);
  });
}
