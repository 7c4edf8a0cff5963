/** The bits of `throttleReasons`, lowest first, for every vendor. Recordings store them: only append. */
export const throttleFlags = [
  'power limit',
  'burst power limit',
  'current limit',
  'thermal limit',
  'power supply alert',
  'software range',
  'hardware range',
  'voltage limit',
  'hardware slowdown',
  'sync boost',
  'idle',
  'display clock',
  'PROCHOT signal',
  'average thermal limit',
  'regulator thermal limit',
  'regulator current limit',
  'memory thermal limit',
] as const;
export type ThrottleFlag = (typeof throttleFlags)[number];

/** These explain a low clock that nothing is forcing down. */
const harmless: ThrottleFlag[] = ['software range', 'hardware range', 'idle', 'display clock'];

export function flagNames(bits: number): ThrottleFlag[] {
  return throttleFlags.filter((_, bit) => bits & (1 << bit));
}

/** The reasons among `bits` that count as throttling. */
export function throttleCauses(bits: number): ThrottleFlag[] {
  return flagNames(bits).filter((flag) => !harmless.includes(flag));
}
