import { appendFileSync } from 'node:fs';

export interface Row {
  work: string;
  result: string;
  /** What the same run measured beside it, with the ratio. */
  baseline?: string;
  target?: { text: string; met: boolean };
  /** It ran on the simulated driver. */
  simulated?: boolean;
}

/** A miss is printed as one and fails nothing: only a wrong result does, by an assertion. */
export function report({ work, result, baseline, target, simulated }: Row): void {
  const title = simulated ? `${work} (simulated)` : work;
  console.log(`${title}\n  result    ${result}`);
  if (baseline) console.log(`  baseline  ${baseline}`);
  if (!target) return;
  console.log(`  ${target.met ? 'met     ' : 'MISSED  '}  ${target.text}`);
  // `npm run bench` gathers every program's verdicts into its last lines.
  const verdicts = process.env.ZESCOPE_BENCH_VERDICTS;
  if (verdicts) appendFileSync(verdicts, `${JSON.stringify({ title, result, ...target })}\n`);
}

export const rounded = (value: number): string => Number(value.toPrecision(3)).toLocaleString('en-US');

export const times = (ratio: number): string => `${rounded(ratio)}×`;

/** By nearest rank, so that it is a value that was measured. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];
}
