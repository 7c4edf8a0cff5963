import { expect, test } from 'vitest';
import { FactBatch } from '../../shared/trace/facts.ts';
import { decodeFacts, encodeFacts } from './fact-block.ts';

const listOf = ({ label, startNs, endNs, length }: FactBatch) =>
  Array.from({ length }, (_, at) => [label[at], startNs[at], endNs[at]]);

test('facts keep every nanosecond, however long they are and however far apart, before zero too', () => {
  const times = [0, 1, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 32 + 1, 86_400e9 * 30 + 7];
  const facts = times.flatMap((ns) => times.flatMap((length) => [ns, 0 - ns].map((from) => [2, from, from + length])));
  const [written, read] = [new FactBatch(() => {}), new FactBatch(() => {})];
  for (const fact of facts) written.add(...fact);
  decodeFacts(encodeFacts(written), 3, read);
  expect(listOf(read)).toEqual(facts);
  expect(() => decodeFacts(encodeFacts(written), 2, read)).toThrow('a label that it lacks');
});
