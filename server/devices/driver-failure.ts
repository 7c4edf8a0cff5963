import { errorCode } from '../../shared/base/errors.ts';

/** The addons' errors have these fields (native/common/driver_error.h), and keep them between processes. */
export interface DriverFailure {
  call: string;
  /** Such as `ZE_RESULT_ERROR_DEVICE_LOST`. */
  code: string;
}

export function driverFailure(error: unknown): DriverFailure | undefined {
  const call = (error as Partial<DriverFailure> | undefined)?.call;
  return call === undefined ? undefined : { call, code: errorCode(error) };
}
