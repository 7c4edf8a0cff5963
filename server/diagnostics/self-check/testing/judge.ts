import { outcomeOf, type Experiment } from '../experiment.ts';

/** The ids of an experiment's assumptions that an observation refutes. */
export const refutedBy = (experiment: Experiment, seen: unknown) =>
  experiment.assumptions.filter((one) => outcomeOf(one, seen).verdict === 'differs').map(({ id }) => id);
