import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { read } from '../testing/read.ts';
import { Warnings } from '../warnings.ts';
import { JsonObjects } from './json-objects.ts';
import { copyOf, valueOf } from './json-shape.ts';
import { numberIn } from './json-values.ts';
import type { TextFile } from './text-file.ts';

/** Each of two walks, of which the second is of what the first has kept. */
async function walked(text: string, pieceBytes: number) {
  const bytes = Buffer.from(text);
  async function* pieces() {
    for (let at = 0; at < bytes.length; at += pieceBytes) yield bytes.subarray(at, at + pieceBytes);
  }
  const file = { head: text, utf8: { [Symbol.asyncIterator]: pieces } } as unknown as TextFile;
  const objects = new JsonObjects(file, { list: /\[/, findsShapes: true, remembers: true });
  const walks = [0, 1].map(() => ({ found: [] as unknown[], ids: [] as number[], shapes: 0 }));
  for (const walk of walks) {
    await objects.forEach(new Warnings(), (shape) => {
      const id = shape.field('id');
      walk.shapes++;
      return (tape, from) => {
        walk.ids.push(valueOf(id, tape, from));
        walk.found.push(copyOf(shape.filled(tape, from)));
      };
    });
  }
  objects.close();
  expect(walks[1]).toEqual(walks[0]);
  return walks[0];
}

const digits = (maxLength: number) => fc.string({ unit: fc.constantFrom(...'0123456789'), minLength: 1, maxLength });
const number = fc
  .tuple(fc.constantFrom('', '-'), digits(21), fc.option(digits(9)), fc.constantFrom('', '', '', '', 'e-3', 'E999'))
  .map(([sign, whole, part, exponent]) => `${sign}${BigInt(whole)}${part ? `.${part}` : ''}${exponent}`);
const event = fc.oneof(
  fc.tuple(number, number).map(([a, b]) => `{"pid": 1, "ts": ${a}, "args": {"n":${b} , "grid": [1, 2]}}`),
  fc.tuple(number, digits(17)).map(([a, b]) => `{"ts":${a},"cat":"Flow_H2D_${b}_7","id":"${b}"}`),
  fc.tuple(number, fc.nat(1)).map(([a, b]) => `{"id": ${a}, "tid": ${b}, "args": {"in": {"deep": ${b}}, "id": 1}}`),
  number.map((a) => `{"name": "\\u00000 }\\"", "ts": ${a}}`),
  number.map((a) => `{"ts": 1, "ts": ${a}, "id": 2, "id": "x", "__proto__": ${a}}`),
);

test('objects that share a shape come as JSON.parse gives them', async () => {
  const agrees = fc.asyncProperty(
    fc.array(event, { minLength: 1, maxLength: 60, size: 'max' }),
    fc.integer({ min: 20, max: 2000 }),
    async (events, pieceBytes) => {
      const text = `[${events.join(',\n')}]`;
      const { found, ids } = await walked(text, pieceBytes);
      expect(JSON.stringify(found)).toBe(JSON.stringify(JSON.parse(text)));
      expect(ids).toEqual(JSON.parse(text).map(({ id }: { id: unknown }) => numberIn(id)));
    },
  );
  await fc.assert(agrees, { numRuns: 100 });
});

test('unitrace’s launches and flows are parsed twice, however many there are', async () => {
  const launch = (id: number) =>
    `{"name": "blur", "ts": ${id}.5, "args": {"id": "${id}"}}, {"cat": "Flow_H2D_${id}_930", "id": ${id}}`;
  const text = `[${Array.from({ length: 100 }, (_, id) => launch(id)).join()}]`;
  expect(await walked(text, 1000)).toMatchObject({ found: JSON.parse(text), shapes: 4 });
});

test('a damaged event is quoted as it stands in the file, however well others repeat', async () => {
  const good = (ts: number) => `{"ph": "X", "ts": ${ts}, "dur": 1}`;
  const bad = '{"id": "12", "ts": 4.5 "dur": 1}';
  const { warnings } = await read(`[${[good(1), good(2), bad, bad]}]`);
  expect(warnings).toEqual([
    `Object 3 was left out, as it is not JSON: ${JSON.stringify(bad)}. This happened 2 times.`,
  ]);
});

test('a file may have more shapes than are remembered, and there may be no room to keep its scan', async () => {
  vi.stubEnv('TMPDIR', '/dev/null');
  onTestFinished(() => void vi.unstubAllEnvs());
  const events = Array.from({ length: 30_000 }, (_, ts) => ({ name: `k${ts % 10_000}`, ts }));
  const { found, shapes } = await walked(JSON.stringify(events), 2 ** 16);
  expect(JSON.stringify(found)).toBe(JSON.stringify(events));
  expect(shapes).toBeLessThan(events.length);
});
