import type { TimeSplit } from '../../../shared/trace/explanation.ts';

export interface Part {
  key: Exclude<keyof TimeSplit, 'spanNs'>;
  title: string;
  color: string;
}

const PARTS: Part[] = [
  { key: 'computeNs', title: 'Compute', color: 'var(--series-0)' },
  { key: 'copyOnlyNs', title: 'Copy only', color: 'var(--series-2)' },
  { key: 'communicationNs', title: 'Communication', color: 'var(--series-3)' },
  { key: 'idleNs', title: 'Idle', color: 'var(--series-1)' },
];

/** The parts of a GPU's time. Most programs have no communication, so it is listed only where there is some. */
export const partsOf = (splits: TimeSplit[]): Part[] =>
  PARTS.filter(({ key }) => key !== 'communicationNs' || splits.some((split) => split[key] > 0));
