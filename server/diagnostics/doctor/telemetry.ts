import { group as groupBy } from 'd3-array';
import type { Verdict } from '../../../shared/api/doctor.ts';
import type { Device } from '../../../shared/model/device.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import { sensorGroups, type SensorKind } from '../../../shared/telemetry/quantities.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { plural } from '../../../shared/base/units.ts';
import { explainMissing } from '../../telemetry/reasons.ts';

const WEDGED = explainMissing('wedged');

interface Shortfall extends Missing {
  kind: SensorKind;
}

/** What a product lacks is normal. What is denied or fails is worth a fix. */
function shortfallsOf({ absent, sensors }: CardTelemetry): Shortfall[] {
  return [
    ...Object.entries(absent).map(([kind, missing]) => ({ kind: kind as SensorKind, ...missing })),
    ...sensors.flatMap(({ kind, readings, limitation }) =>
      [...Object.values(readings).map(({ missing }) => missing), limitation].flatMap((missing) =>
        missing ? { kind, ...missing } : [],
      ),
    ),
  ].filter(({ reason }) => reason === 'denied' || reason === 'failed');
}

const groupsOf = (shortfalls: Shortfall[]): string =>
  [...new Set(shortfalls.map(({ kind }) => sensorGroups[kind]))].join(', ');

/** A GPU that Level Zero cannot list because it is wedged is a device all the same, and must not pass as a working one. */
export function wedgedVerdict(devices: Device[]): Verdict | undefined {
  const wedged = devices.find(({ kind, unavailable }) => kind === 'level-zero' && unavailable.kernels === WEDGED);
  if (!wedged) return undefined;
  return {
    state: 'failed',
    message: `It cannot list the GPU at ${wedged.pciAddress}, which is wedged.`,
    fix: WEDGED.fix,
  };
}

/** Whether a card is alive, and which of its sensors this user cannot read, with the fix for each cause. */
export function telemetryVerdict(card: CardTelemetry): Verdict {
  const { state, message, fix } = card.status;
  if (state === 'lost') return { state: 'failed', message, fix };
  const sources = new Set(card.sensors.flatMap((sensor) => Object.values(sensor.sources ?? {})));
  const through = new Intl.ListFormat('en-GB').format([card.interface, ...sources]);
  const read = `${plural(card.sensors.length, 'sensor')} through ${through}.`;
  const causes = [...groupBy(shortfallsOf(card), ({ message, fix }) => fix ?? message).values()];
  if (causes.length === 0) return { state: 'ok', message: read };
  const fixes = causes.flatMap((cause) =>
    cause[0].fix ? (causes.length > 1 ? `${groupsOf(cause)}: ` : '') + cause[0].fix : [],
  );
  return {
    state: 'partial',
    message: [read, ...causes.map((cause) => `${groupsOf(cause)}: ${cause[0].message}`)].join(' '),
    fix: fixes.join(' ') || undefined,
  };
}
