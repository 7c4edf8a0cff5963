// A batch of facts as it is stored. Times are whole nanoseconds, and most facts start near the end of the one before, so
// their differences take few bytes. Each time is two words, of which the high one is nearly always 0.
import { FACTS_PER_BATCH, type FactBatch } from '../../shared/trace/facts.ts';
import { damaged } from '../system/damaged-file.ts';

const FactWord = { label: 0, gap: 1, length: 3, size: 5 } as const;
export const FACT_BYTES = 4 * FactWord.size;

const scratch = new Int32Array(FACTS_PER_BATCH * FactWord.size);

function putTime(words: Int32Array, at: number, ns: number): void {
  words[at] = ns;
  words[at + 1] = (ns - (ns | 0)) / 2 ** 32;
}

const timeAt = (words: Int32Array, at: number): number => words[at] + words[at + 1] * 2 ** 32;

/** Valid until the next call. */
export function encodeFacts({ label, startNs, endNs, length }: FactBatch): Int32Array {
  const words = scratch.subarray(0, length * FactWord.size);
  for (let fact = 0, at = 0; fact < length; fact++, at += FactWord.size) {
    words[at + FactWord.label] = label[fact];
    putTime(words, at + FactWord.gap, startNs[fact] - (fact === 0 ? 0 : endNs[fact - 1]));
    putTime(words, at + FactWord.length, endNs[fact] - startNs[fact]);
  }
  return words;
}

/** `labels` is how many the trace has. */
export function decodeFacts(words: Int32Array, labels: number, into: FactBatch): void {
  for (let at = 0, endNs = 0; at < words.length; at += FactWord.size) {
    const label = words[at + FactWord.label];
    if (label < 0 || label >= labels) throw damaged('its trace refers to a label that it lacks');
    const startNs = endNs + timeAt(words, at + FactWord.gap);
    endNs = startNs + timeAt(words, at + FactWord.length);
    into.add(label, startNs, endNs);
  }
}
