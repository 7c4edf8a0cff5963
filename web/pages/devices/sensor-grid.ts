import { group as groupBy } from 'd3-array';
import { messageWithFix } from '../../../shared/base/errors.ts';
import type { Missing, Reading } from '../../../shared/model/reading.ts';
import { isQuantity, quantities } from '../../../shared/telemetry/quantities.ts';
import type { Sensor } from '../../../shared/telemetry/state.ts';
import { formatQuantity, sourceDescriptions } from '../../../shared/telemetry/text.ts';

export interface SensorGrid {
  /** The fields that at least one sensor has a value for. */
  headings: string[];
  /** For each sensor and heading: its text or reason, or undefined where that sensor has no such field. */
  cells: (Reading<string> | undefined)[][];
  /** The other fields, by why they are missing. */
  reasons: { labels: string[]; missing: Missing }[];
  /** What stands out for coming from the kernel, or for missing in a way that the user can fix. */
  remarks: { subject: string; text: string }[];
}

const labelOf = (field: string): string => (isQuantity(field) ? quantities[field].label : field);

function cellOf({ readings, notes }: Sensor, field: string): Reading<string> | undefined {
  if (!isQuantity(field)) return notes[field];
  const reading = readings[field];
  return !reading || reading.missing ? reading : { value: formatQuantity(field, reading.value) };
}

function remarkOn(sensor: Sensor, field: string, said: Set<string>): string | undefined {
  const missing = cellOf(sensor, field)?.missing;
  if (missing) return missing.fix && !said.has(missing.message) ? messageWithFix(missing) : undefined;
  const source = isQuantity(field) && sensor.sources?.[field];
  if (!source) return undefined;
  return sourceDescriptions[source] + (sensor.limitation ? ` ${messageWithFix(sensor.limitation)}` : '');
}

function remarksOn(sensors: Sensor[], fields: string[], said: Set<string>): SensorGrid['remarks'] {
  const all = sensors.flatMap((sensor) =>
    fields.flatMap((field) => {
      const text = remarkOn(sensor, field, said);
      return text ? { name: sensor.name, label: labelOf(field), text } : [];
    }),
  );
  return [...groupBy(all, ({ text }) => text)].map(([text, cells]) => {
    const [names, labels] = (['name', 'label'] as const).map((part) => [...new Set(cells.map((cell) => cell[part]))]);
    const ofAll = sensors.every(({ name }) => names.includes(name));
    return { subject: labels.join(', ') + (ofAll ? '' : ` (${names.join(', ')})`), text };
  });
}

/** Lays sensors of one kind out as a table. A column that would hold nothing but reasons becomes a note. */
export function sensorGrid(sensors: Sensor[]): SensorGrid {
  const fields = [...new Set(sensors.flatMap(({ readings, notes }) => Object.keys({ ...readings, ...notes })))];
  // A dropped sample comes back at once, and must not move the columns.
  const answers = (cell?: Reading<string>): boolean =>
    cell !== undefined && (!cell.missing || cell.missing.reason === 'dropped');
  const shown = fields.filter((field) => sensors.some((sensor) => answers(cellOf(sensor, field))));
  const reasons = new Map<string, SensorGrid['reasons'][number]>();
  for (const field of fields.filter((candidate) => !shown.includes(candidate))) {
    const all = sensors.flatMap((sensor) => cellOf(sensor, field)?.missing ?? []);
    // The reason that the user can do something about, if there is one.
    const missing = all.find(({ reason }) => reason !== 'unsupported') ?? all[0];
    reasons.set(missing.message, {
      labels: [...(reasons.get(missing.message)?.labels ?? []), labelOf(field)],
      missing,
    });
  }
  return {
    headings: shown.map(labelOf),
    cells: sensors.map((sensor) => shown.map((field) => cellOf(sensor, field))),
    reasons: [...reasons.values()],
    remarks: remarksOn(sensors, shown, new Set(reasons.keys())),
  };
}
