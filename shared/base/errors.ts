/** What went wrong, from the caller's side. It decides the HTTP status and the exit code. */
export type ErrorKind =
  | 'input'
  | 'limit'
  | 'not-found'
  | 'conflict'
  | 'unauthenticated'
  | 'denied'
  | 'rate-limited'
  | 'environment'
  | 'cancelled'
  | 'internal';

/** An error as it crosses a pipe or the network. */
export interface ErrorBody {
  kind: ErrorKind;
  message: string;
  /** What the user can do about it. */
  fix?: string;
  /** Whatever a page needs to show it in place, such as compiler diagnostics. */
  details?: unknown;
}

export class ZescopeError extends Error {
  readonly kind: ErrorKind;
  readonly fix?: string;
  readonly details?: unknown;

  constructor(kind: ErrorKind, message: string, extra: { fix?: string; details?: unknown; cause?: unknown } = {}) {
    super(message, { cause: extra.cause });
    this.name = 'ZescopeError';
    this.kind = kind;
    this.fix = extra.fix;
    this.details = extra.details;
  }

  static from(body: ErrorBody): ZescopeError {
    return new ZescopeError(body.kind, body.message, body);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For a place that has room for one line. */
export function messageWithFix({ message, fix }: Pick<ErrorBody, 'message' | 'fix'>): string {
  return fix ? `${message} ${fix}` : message;
}

/** `fetch` says only "fetch failed", and keeps the reason in the error's cause. */
export function causeOf(error: unknown): string {
  return messageOf((error instanceof Error && error.cause) || error);
}

/** The system's or a library's name for it, such as `ENOENT`. Empty if it has none. */
export function errorCode(error: unknown): string {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === 'string' ? code : '';
}

export const isDiskFull = (error: unknown): boolean => /^(ENOSPC|EDQUOT|SQLITE_FULL)$/.test(errorCode(error));

/** Undefined if it throws: for what may be absent or forbidden, where the cause makes no difference. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** An error that is not one of ours gets the kind `otherwise`. */
export function errorBody(error: unknown, otherwise: ErrorKind = 'internal'): ErrorBody {
  if (error instanceof ZescopeError) {
    return { kind: error.kind, message: error.message, fix: error.fix, details: error.details };
  }
  if (error instanceof Error && error.name === 'AbortError') return { kind: 'cancelled', message: 'Cancelled.' };
  if (isDiskFull(error)) return { kind: 'environment', message: 'The disk is full.' };
  return { kind: otherwise, message: messageOf(error) };
}
