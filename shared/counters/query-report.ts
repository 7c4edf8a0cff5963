/** With any of these columns set, Intel's metrics library leaves a query's counters uncalculated, so they read as 0. */
const SPOILING_FLAGS = ['ReportLost', 'ReportInconsistent', 'ReportContextMismatch', 'ReportQueryModeMismatch'];

export const isSpoilingFlag = (metric: string): boolean => SPOILING_FLAGS.includes(metric);

/** Whether a query's report is not to be trusted. `values` are in the order of `metrics`. */
export function isSpoilt(metrics: string[], values: (number | bigint)[]): boolean {
  return metrics.some((metric, at) => isSpoilingFlag(metric) && Boolean(values[at]));
}
