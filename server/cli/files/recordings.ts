// A command's FILE is a path, or else the id of a recording in the library: this machine's, or that of --server.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Api } from '../../../shared/protocol/endpoint.ts';
import { downloadRecording, getRecording } from '../../../shared/api/recordings.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { recordingLimits } from '../../../shared/base/limits.ts';
import { asRecording } from '../../recordings/any-file.ts';
import { library } from '../../recordings/library.ts';
import { withScratchFolder } from '../../system/scratch-folder.ts';
import type { Session } from '../session.ts';
import { download } from '../../app/file-api.ts';
import type { RankFile } from '../../recordings/ranks.ts';

export const ANY_RECORDING = 'a recording, its id in the library, or any file that can be imported';

/** What a recording is called unless it is given a name. */
export const nameOfFile = (file: string): string => path.basename(file).slice(0, recordingLimits.nameCharacters);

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
  session: Session,
  source: string,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  const { api, app } = session;
  if (!(await isInLibrary(api, source))) return work(source);
  if (!session.options.server) return work(app.get(library).pathOf(source));
  return withScratchFolder(async (folder) => {
    const file = path.join(folder, source);
    await download(session, downloadRecording, { id: source }, file);
    return work(file);
  });
}

/**
 * Gives `work` the path of a sound recording, which for another tool's file is a temporary import. A command may have
 * two, so a refusal says which one it is about.
 */
export async function withRecording<Result>(
  session: Session,
  source: string,
  work: (recording: string) => Promise<Result>,
): Promise<Result> {
  let opened = false;
  try {
    return await withSource(session, source, (file) =>
      asRecording(file, session, (recording) => {
        opened = true;
        return work(recording);
      }),
    );
  } catch (error) {
    const isRefusal = !opened && error instanceof ZescopeError && (error.kind === 'input' || error.kind === 'limit');
    if (!isRefusal || error.message.includes(source)) throw error;
    throw new ZescopeError(error.kind, `${source}: ${error.message}`, error);
  }
}

/** The same for several sources, which all stay until `work` is done. */
export function withRecordings<Result>(
  session: Session,
  sources: string[],
  work: (recordings: RankFile[]) => Promise<Result>,
  opened: RankFile[] = [],
): Promise<Result> {
  const name = sources.at(opened.length);
  if (name === undefined) return work(opened);
  return withRecording(session, name, (file) => withRecordings(session, sources, work, [...opened, { file, name }]));
}
