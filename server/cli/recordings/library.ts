// `recordings`: the library, as the page has it.
import { createReadStream, openAsBlob, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { HttpApi } from '../../../shared/api/http-api.ts';
import { followJob, type Job } from '../../../shared/api/jobs.ts';
import * as endpoints from '../../../shared/api/recordings.ts';
import { getTimeline } from '../../../shared/api/timeline.ts';
import { ZescopeError } from '../../../shared/errors.ts';
import { LIVE } from '../../../shared/protocol/messages.ts';
import { recordingLimits, type RecordingInfo } from '../../../shared/recordings/recording.ts';
import { formatBytes, formatDuration, parseDuration } from '../../../shared/units.ts';
import { refuseLargeImport } from '../../formats/limits.ts';
import { OWNER } from '../../caller.ts';
import { replaceFile } from '../../recordings/file/draft.ts';
import { explained } from '../../recordings/file/failures.ts';
import { receive } from '../../recordings/transfer.ts';
import type { Outcome, Session } from '../session.ts';
import { formatTable, printable } from '../text.ts';
import { parseRange, type RangeOptions } from './arguments.ts';
import { withSource } from './sources.ts';
import { warn } from './summary-text.ts';

const done = (json: unknown, text: string): Outcome => ({ json, text: () => printable(text) });

export async function list({ api }: Session<object>, search: string[]): Promise<Outcome> {
  const found = await api.call(endpoints.listRecordings, { search: search.join(' ') });
  warn(found.unreadable.map(({ id, message }) => `${id}: ${message}`));
  const rows = found.recordings.map(({ id, name, kind, state, provenance, createdMs, durationNs, bytes }) => [
    id,
    name,
    [kind, ...provenance, ...(state === 'complete' ? [] : [state])].join(', '),
    new Date(createdMs).toLocaleString('sv'),
    formatDuration(durationNs),
    formatBytes(bytes),
  ]);
  return done(
    found,
    rows.length > 0 ? formatTable(['Id', 'Name', 'Kind', 'Made', 'Length', 'Size'], rows, [4, 5]) : 'No recordings.',
  );
}

async function upload({ api, app, signal }: Session<object>, file: string, name: string): Promise<Job<RecordingInfo>> {
  const stat = explained('read', file, () => statSync(file));
  if (!stat.isFile()) throw new ZescopeError('input', `Cannot read ${file}: it is not a plain file.`);
  refuseLargeImport(stat.size);
  if (!(api instanceof HttpApi))
    return receive(name, { app, user: OWNER, signal, upload: { body: createReadStream(file), bytes: stat.size } });
  const url = api.url(endpoints.uploadRecording, { name });
  const response = await api.fetch(url, { method: 'POST', body: await openAsBlob(file), signal });
  return (await response.json()) as Job<RecordingInfo>;
}

export async function add(session: Session<{ name?: string }>, file: string): Promise<Outcome> {
  const { api, options, signal, report } = session;
  const started = await upload(
    session,
    file,
    options.name ?? path.basename(file).slice(0, recordingLimits.nameCharacters),
  );
  const info = await followJob(api, started, { signal, onProgress: report });
  warn(info.warnings);
  return done(info, `Added ${info.name} as ${info.id}.`);
}

export async function get(session: Session<{ output: string }>, id: string): Promise<Outcome> {
  const { output } = session.options;
  const info = await session.api.call(endpoints.getRecording, { id });
  await withSource(session, id, (file) => replaceFile(output, (draft) => copyFile(file, draft)));
  return done(info, `Wrote ${output}.`);
}

export async function save({ api, options }: Session<{ name?: string }>, last: string): Promise<Outcome> {
  if (!options.server)
    throw new ZescopeError('input', 'Only a running server has a live view to save. Name it with --server.');
  const { endNs } = await api.call(getTimeline, { source: LIVE });
  const info = await api.call(endpoints.saveLiveRange, {
    name: options.name,
    startNs: endNs - parseDuration(last),
    endNs,
  });
  const resolution = info.resolutionNs ? `with rows of up to ${formatDuration(info.resolutionNs)}` : 'at full rate';
  return done(info, `Saved ${info.name} as ${info.id}, ${resolution}.`);
}

export async function rename({ api }: Session<object>, id: string, name: string): Promise<Outcome> {
  const info = await api.call(endpoints.renameRecording, { id, name });
  return done(info, `${id} is now ${info.name}.`);
}

export async function note({ api, options }: Session<RangeOptions>, id: string, text: string): Promise<Outcome> {
  const { startNs = 0, endNs = startNs } = parseRange(options);
  return done(await api.call(endpoints.addNote, { id, text, startNs, endNs }), 'Noted.');
}

export async function remove({ api }: Session<object>, id: string): Promise<Outcome> {
  const undo = `\`zescope recordings restore ${id}\` brings it back within ${recordingLimits.trashDays} days.`;
  return done(await api.call(endpoints.deleteRecording, { id }), `Deleted. ${undo}`);
}

export async function restore({ api }: Session<object>, id: string): Promise<Outcome> {
  const info = await api.call(endpoints.restoreRecording, { id });
  return done(info, `Restored ${info.name}.`);
}
