import type { Aggregation } from '../model/series.ts';
import type { MetricKind } from './catalogue.ts';

/** Timestamps, addresses, identifiers and codes, which drivers type as ordinary events. */
const LABEL_NAMES =
  /^(QueryBeginTime|IP|ReportReason|StreamMarker|ReportId|ContextId|SourceId|GlobalInstanceId|SubDeviceId|Device)$|(Timestamp|MarkerUser|MarkerDriver)$/i;
/** Tools print these without a unit or a type. */
const FLAG_NAMES =
  /^(MidQuery\w+|Report(Lost|Error|Inconsistent|CtxSwitchLost|WithoutWorkload|\w+Mismatch)|CoreFrequencyChanged|\w+Occurr?ed)$/i;
/** Units of a level or a rate, such as `%`, `MHz`, `GBpS` and `bytes/s`. */
const LEVEL_UNITS = /^(%|percent(age)?|[kmg]?hz|ratio|[kmgt]i?bps|m?w|m?v|°?c|celsius)$|\/|per.?sec/i;
const NO_UNITS = /^(number|\(null\))?$/i;
/** With no unit, only the name tells a level from a count. */
const LEVEL_NAMES = /^Avg|(Rate|Ratio|MHz|_RATE|_RATIO)$/;

/** Drivers and tools spell one unit in several ways. */
export function normalUnit(unit: string): string {
  const text = unit.trim();
  if (NO_UNITS.test(text)) return '';
  if (/^percent(age)?$/i.test(text)) return '%';
  if (/^gbps$/i.test(text)) return 'GB/s';
  return /^events$/i.test(text) ? 'events' : text;
}

/**
 * How a metric's values combine over time. The unit decides, since the driver's type does not: GpuBusy is a duration
 * in percent. `kind` helps where it is known; a name and a unit as unitrace prints them are enough.
 */
export function aggregationOf({ name, unit, kind }: { name: string; unit: string; kind?: MetricKind }): Aggregation {
  if (LABEL_NAMES.test(name) || /^address$/i.test(unit.trim())) return 'none';
  if (kind === 'timestamp' || kind === 'ip') return 'none';
  // Intel's driver types a report's own readings, such as CoreFrequencyMHz, as raw.
  if (kind === 'raw') return LEVEL_UNITS.test(unit.trim()) ? 'mean' : 'none';
  if (kind === 'flag' || FLAG_NAMES.test(name)) return 'or';
  if (kind === 'ratio' || LEVEL_UNITS.test(unit.trim())) return 'mean';
  return NO_UNITS.test(unit.trim()) && LEVEL_NAMES.test(name) ? 'mean' : 'sum';
}
