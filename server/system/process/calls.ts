import type { ErrorBody } from '../../../shared/base/errors.ts';

/** The pipe between a parent and its child. Drivers and kernels print to stdout, so it cannot be that. */
export const CHANNEL_FD = 3;
/** Where a child that has a mailbox finds it. */
export const MAILBOX_FD = 4;

export interface Request {
  id: number;
  method: string;
  input: unknown;
}

/** `code` and `call` are those of an error from a driver or the system. */
export type ReplyError = ErrorBody & { code?: string; call?: string };

export type Reply = { id: number; output?: unknown; error?: ReplyError } | { event: unknown };

/** What a child offers: functions of one argument, whose inputs and outputs fit in a frame. */
export type Methods<Offered> = { [Name in keyof Offered]: (input: never) => unknown };
export type InputOf<Method> = Method extends (input: infer Input) => unknown ? Input : never;
export type OutputOf<Method> = Method extends (input: never) => infer Output ? Awaited<Output> : never;
