// What a server or a command takes at most. docs/limits.md states the same for users.
// A sandbox's limits depend on the machine, and are in server/app/sandbox/limits.ts.

const MIB = 2 ** 20;
const GIB = 2 ** 30;

export const requestLimits = {
  /** Unless the endpoint gives its own. */
  bodyBytes: 4 * MIB,
  /** Parsing and checking take time for each value, however short. */
  values: 50_000,
  /** Where an endpoint takes a larger body. It may still hold only as many lists and objects as others hold values. */
  valuesOfLargeBody: 1_000_000,
  depth: 64,
} as const;

export const kernelLimits = {
  sourceCharacters: 4 * 2 ** 20,
  sourceFiles: 256,
  /** Of a SPIR-V or zebin file. */
  binaryBytes: 64 * 2 ** 20,
  /** A whole request, data files included. */
  requestBytes: GIB,
  setupLaunches: 64,
  regions: 16,
  repeats: 10_000,
  timeoutSeconds: 86_400,
  /** A launch with more hardware threads is timed, but not probed. */
  threadRecords: 2 ** 23,
  sweepPoints: 256,
} as const;

export const jobLimits = {
  unfinished: 256,
  unfinishedPerUser: 64,
  /** Results can be large, so only the latest few wait to be fetched. */
  finishedKept: 32,
  /** Of the buffers that the latest runs left, which are held for viewing and download. */
  outputBytes: 512 * MIB,
} as const;

export const metricLimits = {
  minPeriodNs: 10_000,
  maxPeriodNs: 4_000_000_000,
  events: 10_000,
  eventCharacters: 1024,
} as const;

export const eventSetLimits = { sets: 256, defaultIdleSeconds: 3600, maxIdleSeconds: 7 * 86_400 } as const;

export const traceLimits = {
  spansPerBatch: 8192,
  /** Of the modules that one recording keeps. */
  binariesBytes: 256 * 2 ** 20,
  nameCharacters: 16_384,
} as const;

export const recordingLimits = {
  /** Of a file to import or upload. */
  importBytes: 4 * GIB,
  nameCharacters: 200,
  noteCharacters: 2000,
  notes: 1000,
  atOnceEach: 8,
  atOnce: 32,
  durationNs: 14 * 86_400e9,
  /** A server ends a command's recording once it has heard nothing of the command for this long. */
  silenceMs: 60_000,
  /** How long a deleted recording can be restored. */
  trashDays: 7,
  /** Of the library with its trash, unless the server is told otherwise. */
  libraryBytes: 64 * GIB,
  /** How many runs that nobody has renamed or annotated stay out of the trash, and their share of the library's size. */
  unnamedRuns: 1000,
  unnamedShare: 0.25,
} as const;

/** What keeps an import's memory bounded, whatever is in the file. */
export const importLimits = {
  /** Of one line, or one JSON object. */
  recordCharacters: 16 * 2 ** 20,
  series: 16_384,
  threads: 4_194_304,
  /** Of things that are remembered by name: kernels, tracks, unfinished events. */
  names: 200_000,
} as const;

/** Unless the server is told otherwise. Past either, the oldest data loses detail. */
export const liveLimits = {
  memoryBytes: 48 * MIB,
  historyBytes: 512 * MIB,
} as const;

export const socketLimits = {
  connections: 1000,
  views: 16,
  seriesPerView: 256,
  pixels: 16_384,
  messageBytes: 256 * 1024,
} as const;

export const alertLimits = { rules: 200, alertsKept: 10_000, savedSeconds: 300, watches: 32 } as const;

export const accountLimits = {
  users: 1000,
  credentialsPerUser: 100,
  invitationDays: 7,
  sessionDays: 90,
  auditEntriesKept: 100_000,
} as const;

export const signInLimits = { failures: 10, windowMs: 60_000 } as const;
