import { createReadStream, openSync, statSync } from 'node:fs';
import path from 'node:path';
import { followJob } from '../../../shared/api/jobs.ts';
import * as endpoints from '../../../shared/api/recordings.ts';
import { getTimeline } from '../../../shared/api/timeline.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { recordingLimits } from '../../../shared/base/limits.ts';
import { LIVE } from '../../../shared/protocol/messages.ts';
import { formatBytes, formatDuration } from '../../../shared/base/units.ts';
import { refuseLargeImport } from '../../recordings/formats/limits.ts';
import { explained } from '../../system/file-errors.ts';
import { CliCommand } from '../command.ts';
import { download } from '../../app/file-api.ts';
import { checkOutputs } from '../files/outputs.ts';
import { nameOfFile, withRecordings } from '../files/recordings.ts';
import { nameOption, outputOption } from '../options/common.ts';
import { rangeFrom, rangeOptions, type RangeOptions } from '../options/range.ts';
import { duration, option } from '../options/values.ts';
import { requireServer, type Outcome, type Session } from '../session.ts';
import { warn } from '../terminal/stderr.ts';
import { formatTable, numeric, prose } from '../terminal/table.ts';
import { formatMoment } from '../terminal/text.ts';
import { taskRunner } from '../../app/task-runner.ts';
import { joinRanksTask } from '../../recordings/tasks.ts';
import { withScratchFolder } from '../../system/scratch-folder.ts';

const ID = ['<id>', 'from `zescope recordings list`'] as const;

const done = (json: unknown, text: string): Outcome => ({ json, text: () => text });

async function list({ api, options }: Session<{ trash?: boolean }>, search: string[]): Promise<Outcome> {
  const found = await api.call(options.trash ? endpoints.listTrash : endpoints.listRecordings, {
    search: search.join(' '),
  });
  warn(...found.unreadable.map(({ id, message }) => `${id}: ${message}`));
  const rows = found.recordings.map(
    ({ id, name, kind, state, provenance, owner, createdMs, durationNs, run, bytes }) => [
      id,
      formatMoment(createdMs),
      owner,
      formatDuration(run?.medianNs ?? durationNs),
      formatBytes(bytes),
      `${name} (${[kind, ...provenance, ...(state === 'complete' ? [] : [state])].join(', ')})`,
    ],
  );
  const headings = ['Id', 'Made', 'Owner', numeric('Length'), numeric('Size'), prose('Name')];
  return done(found, formatTable(headings, rows) || 'No recordings.');
}

async function add({ api, options, signal, report }: Session<{ name?: string }>, file: string): Promise<Outcome> {
  const stat = explained('read', file, () => statSync(file));
  if (!stat.isFile()) throw new ZescopeError('input', `Cannot read ${file}: it is not a plain file.`);
  refuseLargeImport(stat.size);
  report({ message: 'Copying' });
  const upload = {
    body: createReadStream(file, { fd: explained('read', file, () => openSync(file, 'r')) }),
    bytes: stat.size,
  };
  const name = options.name ?? nameOfFile(file);
  const started = await api.call(endpoints.uploadRecording, { name }, { signal, upload });
  const info = await followJob(api, started, { signal, onProgress: report });
  warn(...info.warnings);
  return done(info, `Added ${info.name} as ${info.id}.`);
}

function addAll(session: Session<{ name?: string }>, sources: string[]): Promise<Outcome> {
  if (sources.length === 1) return add(session, sources[0]);
  return withScratchFolder(async (folder) => {
    const target = path.join(folder, `${sources.length} ranks of ${nameOfFile(sources[0])}`);
    await withRecordings(session, sources, (files) =>
      session.app.get(taskRunner).run(joinRanksTask, { files, target }, session),
    );
    return add(session, target);
  });
}

async function get(session: Session<{ output: string }>, id: string): Promise<Outcome> {
  const { output } = session.options;
  checkOutputs({ '-o': output });
  const info = await session.api.call(endpoints.getRecording, { id });
  session.report({ message: 'Copying' });
  await download(session, endpoints.downloadRecording, { id }, output);
  return done(info, `Wrote ${output}.`);
}

async function save(session: Session<{ name?: string }>, lastNs: number): Promise<Outcome> {
  requireServer(session, 'Only a running server has a live view to save.');
  const { api, options } = session;
  const { endNs } = await api.call(getTimeline, { source: LIVE });
  const info = await api.call(endpoints.saveLiveRange, { name: options.name, startNs: endNs - lastNs, endNs });
  const resolution = info.resolutionNs ? `with rows of up to ${formatDuration(info.resolutionNs)}` : 'at full rate';
  return done(info, `Saved ${info.name} as ${info.id}, ${resolution}.`);
}

async function rename({ api }: Session, id: string, name: string): Promise<Outcome> {
  const info = await api.call(endpoints.renameRecording, { id, name });
  return done(info, `${id} is now ${info.name}.`);
}

async function note({ api, options }: Session<RangeOptions>, id: string, text: string): Promise<Outcome> {
  const { startNs = 0, endNs = startNs } = rangeFrom(options);
  return done(await api.call(endpoints.addNote, { id, text, startNs, endNs }), 'Noted.');
}

async function erase({ api }: Session, id: string): Promise<Outcome> {
  return done(await api.call(endpoints.eraseRecording, { id }), 'Deleted for good.');
}

async function remove({ api }: Session, id: string): Promise<Outcome> {
  const undo = `\`zescope recordings restore ${id}\` brings it back within ${recordingLimits.trashDays} days.`;
  const free = `\`zescope recordings erase ${id}\` frees its space now.`;
  return done(await api.call(endpoints.deleteRecording, { id }), `Removed. ${undo}\n${free}`);
}

async function restore({ api }: Session, id: string): Promise<Outcome> {
  const info = await api.call(endpoints.restoreRecording, { id });
  return done(info, `Restored ${info.name}.`);
}

export const recordingsCommand = (): CliCommand =>
  new CliCommand(
    'recordings',
    'list and manage the library of recordings',
    'It works on the data folder, through its server if one is running, or on the library of --server.',
  )
    .onDataFolder()
    .addSubcommands(
      new CliCommand('list', 'list or search the recordings')
        .argument('[word...]', 'only those with these words in their name, devices, kernels or notes')
        .addOptions(option('--trash', 'list those in the trash'))
        .examples('zescope recordings list h100')
        .runs(list),
      new CliCommand('add', 'add a recording, or import another tool’s file')
        .argument('<file...>', 'the file, which is left as it is; several traces are joined as the ranks of one job')
        .addOptions(nameOption())
        .examples('zescope recordings add run.zescope --name "Before the change"')
        .runs(addAll),
      new CliCommand('get', 'copy a recording to a file')
        .argument(...ID)
        .addOptions(outputOption())
        .examples('zescope recordings get sample-h100-gemm -o h100.zescope')
        .runs(get),
      new CliCommand('save', 'save the latest part of a server’s live view')
        .argument('<duration>', 'how much of it', duration)
        .addOptions(nameOption())
        .examples('zescope recordings save 30s')
        .runs(save),
      new CliCommand('rename', 'rename a recording')
        .argument(...ID)
        .argument('<name>', 'its new name')
        .examples('zescope recordings rename ID "After the change"')
        .runs(rename),
      new CliCommand('note', 'annotate a range of a recording')
        .argument(...ID)
        .argument('<text>', 'the note')
        .addOptions(...rangeOptions())
        .examples('zescope recordings note ID "The upload" --from 1s --to 2s')
        .runs(note),
      new CliCommand('remove', 'move a recording to the trash')
        .argument(...ID)
        .examples('zescope recordings remove ID')
        .runs(remove),
      new CliCommand('restore', 'take a recording out of the trash')
        .argument('<id>', 'from `zescope recordings list --trash`')
        .examples('zescope recordings restore ID')
        .runs(restore),
      new CliCommand('erase', 'delete a recording in the trash for good, which frees its space')
        .argument('<id>', 'from `zescope recordings list --trash`')
        .examples('zescope recordings erase ID')
        .runs(erase),
    );
