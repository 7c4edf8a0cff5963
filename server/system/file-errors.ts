import { ZescopeError, errorCode, isDiskFull, messageOf } from '../../shared/base/errors.ts';
import { damaged } from './damaged-file.ts';

const BAD_PATHS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENAMETOOLONG: 'its name is too long',
};

/** What the file system or SQLite threw, in a user's terms. Any other error comes back as it is. */
export function fileFailure(error: unknown, doing: 'read' | 'write', file: string): unknown {
  const code = errorCode(error);
  const cannot = (cause: string): string => `Cannot ${doing} ${file}: ${cause}.`;
  if (Object.hasOwn(BAD_PATHS, code)) return new ZescopeError('input', cannot(BAD_PATHS[code]));
  if (isDiskFull(error)) return new ZescopeError('environment', cannot('the disk is full'));
  if (/^(E[A-Z]+$|SQLITE_(IOERR|CANTOPEN|READONLY|BUSY|PERM))/.test(code)) {
    return new ZescopeError('environment', cannot(messageOf(error)));
  }
  return code.startsWith('SQLITE_') && doing === 'read' ? damaged(messageOf(error)) : error;
}

export function explained<Result>(doing: 'read' | 'write', file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw fileFailure(error, doing, file);
  }
}
