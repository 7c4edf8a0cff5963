import type { Missing } from '../../shared/model/reading.ts';
import type { Drained, Poll, RawCard, RawFields, RawKind, RawSensor, Round, Why } from './raw.ts';
import { isMissing } from './reasons.ts';

/** Frequency is read often enough that a throttle episode of 300 ms cannot fall between two samples. */
export const periodsMs = {
  frequency: 200,
  power: 200,
  temperature: 500,
  engine: 500,
  memory: 1000,
  pcie: 1000,
  fan: 1000,
  health: 1000,
  errors: 2000,
  processes: 2000,
} satisfies Partial<Record<RawKind, number>>;

/** A sensor that has been silent this long no longer shows its last value. */
const SLOW_MS = 1500;

/** A round, with every field that has been read so far. */
export interface Row extends Round {
  startNs: number;
  /** The same, at `startNs`. */
  before: RawFields[];
  /** Where rounds were lost just before it: the end of the last one that was not. */
  lostSinceNs?: number;
}

/** The sensors of one kind at one location. They share a thread in the host, and a table on the timeline. */
export class Channel {
  readonly poll: Poll;
  readonly kind: RawKind;
  readonly tile: number | null;
  readonly sensors: RawSensor[];
  /** Why some of its latest values are missing. */
  problems: Why[] = [];
  #latest?: Round;
  #lostSinceNs?: number;
  #rounds = 0;
  #busyMs = 0;

  constructor(card: RawCard, poll: Poll) {
    this.poll = poll;
    this.sensors = numberNamesakes(poll.sensors.map((position) => card.sensors[position]));
    this.kind = this.sensors[0].kind;
    this.tile = this.sensors[0].tile;
  }

  get latest(): Round | undefined {
    return this.#latest;
  }

  /** Why its latest values are too old to show, if they are. */
  get stale(): Missing | undefined {
    if (this.#busyMs < SLOW_MS) return undefined;
    return { reason: 'not-sampled', message: `The sensor has not answered for ${Math.round(this.#busyMs / 1000)} s.` };
  }

  /** Whether there is nothing more to wait for: rates need two rounds. */
  get warm(): boolean {
    return this.#rounds >= 2 || this.stale !== undefined;
  }

  /** A round only becomes a row when the one before it is known, and gives it a start. */
  accept({ rounds, dropped, busyMs }: Drained): Row[] {
    this.#busyMs = busyMs;
    if (dropped > 0) this.#lostSinceNs ??= this.#latest?.endNs;
    if (rounds.length === 0) return [];
    const rows = rounds.flatMap(({ endNs, sensors }, position) => {
      const before = this.#latest;
      this.#latest = { endNs, sensors: sensors.map((fields, sensor) => ({ ...before?.sensors[sensor], ...fields })) };
      this.#rounds++;
      if (!before || (dropped > 0 && position === 0)) return [];
      const row = { ...this.#latest, startNs: before.endNs, before: before.sensors, lostSinceNs: this.#lostSinceNs };
      this.#lostSinceNs = undefined;
      return [row];
    });
    this.problems = problemsIn(this.#latest!);
    return rows;
  }
}

function problemsIn({ sensors }: Round): Why[] {
  const problems: Why[] = [];
  for (const fields of sensors) {
    for (const value of Object.values(fields)) if (isMissing(value)) problems.push(value.missing);
  }
  return problems;
}

/** A driver may list several of a kind, such as four compute engines. */
function numberNamesakes(sensors: RawSensor[]): RawSensor[] {
  return sensors.map((sensor) => {
    const namesakes = sensors.filter(({ name }) => name === sensor.name);
    return namesakes.length > 1 ? { ...sensor, name: `${sensor.name} ${namesakes.indexOf(sensor)}` } : sensor;
  });
}

/** `position` is the card's in the driver's list. */
export function channelsOf(card: RawCard, position: number): Channel[] {
  const polls = new Map<string, Poll>();
  for (const [sensor, { kind, tile }] of card.sensors.entries()) {
    if (kind === 'gpm') continue;
    const id = `${position}/${tile}/${kind}`;
    if (!polls.has(id)) polls.set(id, { id, card: position, sensors: [], periodMs: periodsMs[kind] });
    polls.get(id)?.sensors.push(sensor);
  }
  return [...polls.values()].map((poll) => new Channel(card, poll));
}
