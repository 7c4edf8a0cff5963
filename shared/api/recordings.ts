import * as z from 'zod';
import { recordingLimits } from '../base/limits.ts';
import { deviceSelector } from '../model/find-device.ts';
import type { Topic } from '../protocol/topic.ts';
import { traceReport } from '../recordings/recording.ts';
import type { KernelRun, Note, RecordingDetails, RecordingInfo } from '../recordings/recording.ts';
import type { SheetRow } from '../recordings/sheet.ts';
import type { KernelCounters, Summary } from '../recordings/summary.ts';
import type { KernelCode, TracedKernel } from '../recordings/traced-code.ts';
import type { Threads } from '../threads/model.ts';
import type { ThreadOverview } from '../threads/overview.ts';
import { hideSecrets } from '../recordings/hide-secrets.ts';
import { endpoint } from '../protocol/endpoint.ts';
import { inOrder } from './in-order.ts';
import type { Job } from './jobs.ts';
import { eventNames, periodNs } from './metrics.ts';

export interface LibraryState {
  /** Grows whenever the list of recordings, or anything in one, changes. */
  revision: number;
  /** Those that are being written now. */
  active: {
    id: string;
    name: string;
    owner: string;
    startedMs: number;
    /** It keeps whatever is being streamed, as Record on the Live page does. A command or an alert ends the others. */
    followsLive: boolean;
    /** Set if it traces a program. */
    paused?: boolean;
  }[];
  /** The latest recording to stop against its will. */
  failure?: { id: string; message: string };
}

export const libraryTopic: Topic<LibraryState> = { name: 'library', initial: { revision: 0, active: [] } };

const one = z.object({ id: z.string().max(200) });
const name = z.string().trim().min(1).max(recordingLimits.nameCharacters);
/** The series that the recording is to open on. */
const watched = z.array(z.string().max(1000)).max(4096).optional();
const range = { startNs: z.number(), endNs: z.number() };
/** In a query, where either end may be left open. */
const openRange = { startNs: z.coerce.number().optional(), endNs: z.coerce.number().optional() };

export interface RecordingList {
  recordings: RecordingInfo[];
  unreadable: { id: string; message: string }[];
}

export const listRecordings = endpoint<RecordingList>()({
  method: 'GET',
  path: '/recordings',
  role: 'viewer',
  summary: 'List the recordings, newest first. `search` looks in names, owners, devices, kernels and notes.',
  input: z.object({ search: z.string().max(500).default('') }),
});

export const recordRequest = z.object({
  name: name.optional(),
  /** The counters to stream and keep. Without it, whatever is being streamed is kept. */
  events: eventNames.optional(),
  device: deviceSelector.optional(),
  periodNs,
  durationNs: z.number().positive().max(recordingLimits.durationNs, 'the longest duration is 14 days').optional(),
  watched,
  /** The program that the caller runs meanwhile. It is only noted, without its secrets. */
  command: z
    .array(z.string())
    .overwrite((words) => hideSecrets(words))
    .optional(),
  /** The caller will send the program's launches. With `per-kernel`, it counts `events` too, and nothing is streamed. */
  trace: z.enum(['sampled', 'per-kernel']).optional(),
  /** The caller will send heartbeats, and the recording ends when they stop coming. */
  attended: z.boolean().optional(),
});
export type RecordRequest = z.output<typeof recordRequest>;

export const startRecording = endpoint<RecordingInfo>()({
  method: 'POST',
  path: '/recordings',
  role: 'runner',
  summary: 'Start recording at full rate.',
  input: recordRequest,
});

export const attendRecording = endpoint<object>()({
  method: 'POST',
  path: '/recordings/:id/heartbeat',
  role: 'runner',
  audited: false,
  summary: `Keep a recording that was started as \`attended\` going for another ${recordingLimits.silenceMs / 1000} s.`,
  input: one,
});

export const stopRecording = endpoint<RecordingInfo>()({
  method: 'POST',
  path: '/recordings/:id/stop',
  role: 'runner',
  summary: 'Stop a recording, if it is still being written.',
  input: one.extend({
    watched,
    exitCode: z.int().optional(),
    ranNs: z.number().min(0).optional(),
    ...traceReport.partial().shape,
  }),
});

export const pauseTrace = endpoint<object>()({
  method: 'PUT',
  path: '/recordings/:id/paused',
  role: 'runner',
  summary: 'Pause or resume the trace of a program that is being recorded. Its counters and telemetry go on.',
  input: one.extend({ paused: z.boolean() }),
});

export const saveLiveRange = endpoint<RecordingInfo>()({
  method: 'POST',
  path: '/recordings/ranges',
  role: 'runner',
  summary: 'Save a past range of the live timeline, at the resolution that is still held.',
  input: z.object({ name: name.optional(), watched, ...range }).refine(...inOrder),
});

export const uploadRecording = endpoint<Job<RecordingInfo>>()({
  method: 'POST',
  path: '/recordings/uploads',
  role: 'runner',
  upload: true,
  summary: 'Add a recording, or import another tool’s file. The body is the file.',
  input: z.object({ name: name.optional() }),
});

export const getRecording = endpoint<RecordingDetails>()({
  method: 'GET',
  path: '/recordings/:id',
  role: 'viewer',
  summary: 'Describe a recording, with its notes and tables.',
  input: one,
});

export const renameRecording = endpoint<RecordingInfo>()({
  method: 'PATCH',
  path: '/recordings/:id',
  role: 'runner',
  summary: 'Rename a recording.',
  input: one.extend({ name }),
});

export const deleteRecording = endpoint<{ id: string }>()({
  method: 'DELETE',
  path: '/recordings/:id',
  role: 'runner',
  summary: `Delete a recording. It can be restored for ${recordingLimits.trashDays} days.`,
  input: one,
});

export const restoreRecording = endpoint<RecordingInfo>()({
  method: 'POST',
  path: '/recordings/:id/restore',
  role: 'runner',
  summary: 'Undo a deletion.',
  input: one,
});

export const listTrash = endpoint<RecordingList>()({
  method: 'GET',
  path: '/trash',
  role: 'viewer',
  summary: 'List the recordings that can be restored, the last to be deleted first.',
  input: listRecordings.input,
});

export const eraseRecording = endpoint<{ id: string }>()({
  method: 'DELETE',
  path: '/trash/:id',
  role: 'runner',
  summary: 'Delete a recording in the trash for good.',
  input: one,
});

export const keepRecording = endpoint<{ id: string }>()({
  method: 'POST',
  path: '/recordings/:id/keep',
  role: 'viewer',
  summary: 'Keep a kernel run from being pruned, so that links to it last. Reading the run does so too.',
  input: one,
});

export const addNote = endpoint<Note>()({
  method: 'POST',
  path: '/recordings/:id/notes',
  role: 'runner',
  summary: 'Annotate a range.',
  input: one
    .extend({ ...range, text: z.string().trim().min(1).max(recordingLimits.noteCharacters) })
    .refine(...inOrder),
});

export const deleteNote = endpoint<Note>()({
  method: 'DELETE',
  path: '/recordings/:id/notes/:note',
  role: 'runner',
  summary: 'Remove a note.',
  input: one.extend({ note: z.coerce.number().int() }),
});

export const restoreNote = endpoint<Note>()({
  method: 'POST',
  path: '/recordings/:id/notes/:note/restore',
  role: 'runner',
  summary: 'Undo the removal of a note, which keeps its author. A restart of the server forgets removed notes.',
  input: deleteNote.input,
});

export const getSummary = endpoint<Summary>()({
  method: 'GET',
  path: '/recordings/:id/summary',
  role: 'viewer',
  summary: 'Summarize a recording or a range of it, as `zescope summary` does.',
  input: one.extend(openRange).refine(...inOrder),
});

export const getKernelCounters = endpoint<KernelCounters>()({
  method: 'GET',
  path: '/recordings/:id/kernels',
  role: 'viewer',
  summary: 'Total the time and the sampled counters of each kernel in a range.',
  input: one.extend(openRange).refine(...inOrder),
});

export const listTracedKernels = endpoint<{ kernels: TracedKernel[] }>()({
  method: 'GET',
  path: '/recordings/:id/code',
  role: 'viewer',
  summary: 'List the kernels of a traced program whose binaries were kept.',
  input: one,
});

export const getKernelCode = endpoint<KernelCode>()({
  method: 'GET',
  path: '/recordings/:id/code/:kernel',
  role: 'viewer',
  summary: 'Read the binary of the kernel at a position in that list, and the stall samples of its device.',
  input: one.extend({ kernel: z.coerce.number().int().min(0) }),
});

const sheetQuery = one.extend({
  sheet: z.coerce.number().int(),
  /** `kernel` combines the rows of each kernel, and labels the result with their number. */
  by: z.enum(['row', 'kernel']).default('row'),
  /** `kernel`, or a column's position. By default, the file's order. */
  sort: z.union([z.literal('kernel'), z.coerce.number().int().min(0)]).optional(),
  order: z.enum(['ascending', 'descending']).default('descending'),
  search: z.string().max(500).default(''),
  limit: z.coerce.number().int().min(1).max(5000).default(500),
});
export type SheetQuery = z.output<typeof sheetQuery>;

export interface SheetPage {
  rows: SheetRow[];
  /** The columns that are worked out from the table's own, and follow them in each row. */
  derived: { name: string; unit: string }[];
  /** How many there would be with no limit. */
  total: number;
}

export const getSheet = endpoint<SheetPage>()({
  method: 'GET',
  path: '/recordings/:id/sheets/:sheet',
  role: 'viewer',
  summary: 'Read the first rows of a per-kernel, stall or timing table, in a chosen order.',
  input: sheetQuery,
});

export const getRecordedRun = endpoint<KernelRun>()({
  method: 'GET',
  path: '/recordings/:id/run',
  role: 'viewer',
  summary: 'Read a kept kernel run: its result, and the launch that runs it again.',
  input: one,
});

export const getRecordedThreads = endpoint<Threads>()({
  method: 'GET',
  path: '/recordings/:id/threads',
  role: 'viewer',
  summary: 'Read a recording’s thread table and, if it is of a kernel run, that run’s context and findings.',
  input: one,
});

export const getThreadOverview = endpoint<{ overview: ThreadOverview | null }>()({
  method: 'GET',
  path: '/recordings/:id/threads/overview',
  role: 'viewer',
  summary: 'Read the figures and the small picture that were saved with a large thread table. A small table has none.',
  input: one,
});

export const downloadRecording = endpoint<unknown>()({
  method: 'GET',
  path: '/recordings/:id/file',
  role: 'viewer',
  download: true,
  summary: 'Download a recording.',
  input: one,
});

export const exportExtensions = { csv: '.csv', parquet: '.parquet', chrome: '.json' } as const;

export const exportOptions = z.object({
  format: z.enum(['csv', 'parquet', 'chrome']),
  /** What a CSV or Parquet file holds. By default the thread table, if there is one. */
  part: z.enum(['values', 'threads']).optional(),
  ...openRange,
});
export type ExportOptions = z.output<typeof exportOptions>;

export const exportRecording = endpoint<unknown>()({
  method: 'GET',
  path: '/recordings/:id/export',
  role: 'viewer',
  download: true,
  summary: 'Export a recording or a range of it as CSV, Parquet or a Chrome trace.',
  input: one.extend(exportOptions.shape).refine(...inOrder),
});
