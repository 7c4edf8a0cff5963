import { onTestFinished } from 'vitest';
import { Machine } from './machine.ts';

/** A machine that ends with the test. */
export function testMachine(...args: ConstructorParameters<typeof Machine>): Machine {
  const machine = new Machine(...args);
  onTestFinished(() => machine.close());
  return machine;
}
