import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf } from '../../../../shared/base/numbers.ts';
import { sensorGroups } from '../../../../shared/telemetry/quantities.ts';
import { formatValue, plural } from '../../../../shared/base/units.ts';
import { unsupported, type Experiment, type Judgement } from '../experiment.ts';
import { near } from '../ranges.ts';
import type { Sample, Sampled } from '../samples.ts';
import { judgeEach, readingsOf, sensing, stated, staysWithin, type Sensed } from '../sensing.ts';

/** Long enough for a row of each sensor that is judged. */
const SAMPLE_MS = 1200;
/** For a domain that states no limit. */
const MAX_WATTS = 1000;

/** Averages over the time for which there are values. */
function perNs({ samples }: Sampled, amount: (sample: Sample) => number): number {
  const present = samples.filter(({ value }) => !Number.isNaN(value));
  return sumOf(present, amount) / sumOf(present, ({ durationNs }) => durationNs);
}

export const sensors: Experiment<Sensed> = {
  area: 'sysman',
  activity: 'Reading sensors',
  needs: ['telemetry'],
  observe: (subject) => sensing(subject, () => sleep(SAMPLE_MS, {}, { signal: subject.signal })),
  assumptions: [
    {
      id: 'sensors-answer',
      premise: true,
      assumed: 'Each sensor gives a value, or says that it is unsupported or denied. None fails, hangs or crashes.',
      consequence: 'Telemetry has gaps, and its process is restarted again and again.',
      judge: ({ card, gaps }: Sensed): Judgement => {
        const readings = card.sensors.flatMap((sensor) => Object.values(sensor.readings));
        const reasons = [...Object.values(card.absent), ...readings.flatMap(({ missing }) => missing ?? [])];
        const outages = gaps.filter(({ reason }) => reason === 'restart' || reason === 'device-lost');
        const failures = [
          ...(card.status.state === 'ok' ? reasons.filter(({ reason }) => reason === 'failed') : [card.status]),
          ...outages,
        ];
        const kinds = [...new Set(card.sensors.map(({ kind }) => sensorGroups[kind]))].join(', ');
        const answered = `${readings.length - readings.filter(({ missing }) => missing).length} of ${readings.length}`;
        const summary = `${plural(card.sensors.length, 'sensor')} (${kinds}) gave ${answered} readings.`;
        const messages = new Set(failures.map(({ message }) => message));
        return { holds: messages.size === 0, observed: [summary, ...messages].join(' ') };
      },
    },
    {
      id: 'energy-grows',
      assumed: 'An energy counter and its timestamp never go back, and the counter moves within a second.',
      consequence: 'Power is missing or zero, and a run’s energy is too low.',
      judge: (seen: Sensed): Judgement => {
        const domains = readingsOf(seen, 'power', 'energy');
        const steps = domains.flatMap(({ samples }) => samples.map(({ value }) => value));
        const back = steps.filter((step) => Number.isNaN(step)).length;
        const stuck = domains.filter(({ sensor }) => sensor.readings.power?.missing?.reason === 'dropped').length;
        const joules = sumOf(steps, (step) => step || 0);
        return {
          holds: back === 0 && stuck === 0 && joules > 0,
          observed:
            `${plural(domains.length, 'domain')} counted ${formatValue(joules, 'J')} in ${plural(steps.length, 'step')}, ` +
            `of which ${back} went back.${stuck > 0 ? ' A timestamp stood still or went back.' : ''}`,
        };
      },
    },
    {
      id: 'energy-unit',
      assumed: 'Energy is in microjoules: power comes to between a 500th of a domain’s limit and three times it.',
      consequence: 'Power and energy are wrong by a factor.',
      judge: (seen: Sensed): Judgement =>
        judgeEach(readingsOf(seen, 'power', 'power'), (domain) => {
          const limit = stated(domain.sensor, 'sustainedLimit');
          return limit ? staysWithin(domain, limit / 500, 3 * limit) : staysWithin(domain, 0, MAX_WATTS);
        }),
    },
    {
      id: 'energy-timestamp',
      assumed: 'An energy counter’s timestamp is in microseconds: power by it agrees with power by the host’s clock.',
      consequence: 'Power is wrong by a factor, though energy is right.',
      judge: (seen: Sensed): Judgement => {
        const energies = readingsOf(seen, 'power', 'energy');
        return judgeEach(readingsOf(seen, 'power', 'power'), (power) => {
          const energy = energies.find(({ sensor }) => sensor === power.sensor)!;
          const byDriver = perNs(power, ({ value, durationNs }) => value * durationNs);
          const byHost = perNs(energy, ({ value }) => value * 1e9);
          // A unit is wrong by a factor of 1,000, and a busy host stamps a reading late.
          const holds = near(byDriver, byHost, 0.5);
          return { holds, observed: `${formatValue(byDriver, 'W')}, and ${formatValue(byHost, 'W')} by the host` };
        });
      },
    },
    {
      id: 'temperature-unit',
      assumed: 'Temperatures are in °C, and a sensor that has no reading does not give 0.',
      consequence: 'Temperatures are wrong, and alert rules on them misfire.',
      judge: (seen: Sensed): Judgement =>
        judgeEach(readingsOf(seen, 'temperature', 'temperature'), (one) => staysWithin(one, 1, 130)),
    },
    {
      id: 'memory-use',
      assumed: 'No more of a memory is free than its size, so that the difference is what is in use.',
      consequence: 'Memory use is wrong or missing.',
      judge: (seen: Sensed): Judgement =>
        judgeEach(readingsOf(seen, 'memory', 'memoryUsed'), (memory) =>
          staysWithin(memory, 0, stated(memory.sensor, 'memorySize') ?? Infinity),
        ),
    },
    {
      id: 'bandwidth-unit',
      assumed: 'Taken as bytes over microseconds, memory traffic stays below the stated maximum.',
      consequence: 'Memory bandwidth is too high by a factor.',
      judge: (seen: Sensed): Judgement =>
        judgeEach(readingsOf(seen, 'memory', 'readBandwidth'), (memory) => {
          const most = stated(memory.sensor, 'maxBandwidth');
          if (!most) throw unsupported('The driver states no maximum.');
          return staysWithin(memory, 0, 1.1 * most);
        }),
    },
  ],
};
