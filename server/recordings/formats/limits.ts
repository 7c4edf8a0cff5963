import { ZescopeError } from '../../../shared/base/errors.ts';
import { recordingLimits } from '../../../shared/base/limits.ts';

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
