import { recordingLimits } from '../../shared/recordings/recording.ts';
import { ZescopeError } from '../../shared/errors.ts';

/** What keeps an import's memory bounded, whatever is in the file. */
export const importLimits = {
  /** Of one line, or one JSON object. */
  recordCharacters: 16 * 2 ** 20,
  series: 16_384,
  threads: 4_194_304,
  /** Of things that are remembered by name: kernels, tracks, unfinished events. */
  names: 200_000,
} as const;

export function refuseAbove(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw new ZescopeError('limit', `The file has more than ${limit.toLocaleString('en')} ${what}, which is the limit.`, {
    fix: 'Record a shorter run, or split the file.',
  });
}

export function refuseLargeImport(bytes: number): void {
  if (bytes <= recordingLimits.importBytes) return;
  const limit = `${recordingLimits.importBytes / 2 ** 30} GiB`;
  throw new ZescopeError('limit', `The file is larger than ${limit}, which is the limit for an import.`, {
    fix: 'Record a shorter run, or split the file.',
  });
}
