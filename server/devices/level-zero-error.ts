import { messageOf } from '../../shared/base/errors.ts';

export interface LevelZeroFailure {
  call: string;
  /** Without its ZE_RESULT_ and ERROR_ prefixes, such as `DEVICE_LOST`. */
  result: string;
}

/** Reads back the text of the addons' errors, which survives the trip between processes. */
export function levelZeroFailure(error: unknown): LevelZeroFailure | undefined {
  const match = /(\w+) failed: ZE_RESULT_(?:ERROR_)?(\w+)/.exec(messageOf(error));
  return match ? { call: match[1], result: match[2] } : undefined;
}
