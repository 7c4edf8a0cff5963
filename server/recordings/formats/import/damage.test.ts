import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ZescopeError } from '../../../../shared/base/errors.ts';
import { recordingLimits } from '../../../../shared/base/limits.ts';
import { fixture, fixtureNames, read } from '../testing/read.ts';
import { cellAt, splitCells } from '../text/cells.ts';
import { decimalMarkOf, parseNumber } from '../text/numbers.ts';
import { plainRow } from '../text/plain-row.ts';

const figures = async (...args: Parameters<typeof read>) => {
  const { find, ...summary } = await read(...args);
  return summary;
};
const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;

/** As a German spreadsheet saves it: semicolons, decimal commas, and every row padded to one width. */
function asGerman(text: string) {
  const rows = text
    .trimEnd()
    .split('\n')
    .map((line) => parse(line, { trim: true, relax_quotes: true })[0] ?? []);
  const width = Math.max(...rows.map((row) => row.length));
  const cell = (value = '') =>
    /^[\d:]+\.\d+(e\+\d+)?$/.test(value) ? value.replace('.', ',') : value.includes(';') ? quoted(value) : value;
  return rows.map((row) => `${Array.from({ length: width }, (_, at) => cell(row[at])).join(';')}\r\n`).join('');
}

const savedAs = {
  'a BOM': (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16, big-endian': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'empty rows': (text) => text.replaceAll('\n', '\n\n'),
  'no last line break': (text) => text.trimEnd(),
  gzip: (text) => gzipSync(text),
};

describe.each(fixtureNames)('%s', (name) => {
  const text = fixture(name);
  const isJson = /^\s*\{/m.test(text);

  test('reads the same however it was saved, and however it arrives', async () => {
    const clean = await figures(text);
    for (const [how, save] of Object.entries(savedAs)) expect(await figures(save(text), 7), how).toEqual(clean);
    if (!isJson) expect(await figures(asGerman(text.replace('"please', 'please')))).toEqual(clean);
  });

  test('cut anywhere, gives only what the whole has', async () => {
    const whole = await read(text);
    let readable = 0;
    for (let length = 1; length < text.length; length += 3) {
      const cut = await read(text.slice(0, length)).catch((error) => void expect(error).toBeInstanceOf(ZescopeError));
      if (cut) readable++;
      for (const { name, device, tile, count, min, max } of cut?.series ?? []) {
        if (count === 0) continue;
        const all = whole.find(name, device, tile);
        expect([count <= all.count, min! >= all.min!, max! <= all.max!], `${name} at ${length}`).toEqual([
          true,
          true,
          true,
        ]);
      }
    }
    expect(readable).toBeGreaterThan(0);
  });

  test('mangled at random, is read or refused but never crashes', async () => {
    const pieces = [
      ',',
      ';',
      '"',
      '\n',
      '{',
      '}',
      '[',
      ']',
      '\\',
      '-',
      '1e999',
      '9'.repeat(25),
      'null',
      '\0',
      '__proto__',
      ':',
      '==',
      '',
    ];
    const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.constantFrom(...pieces));
    const mangled = fc
      .array(edit, { minLength: 1, maxLength: 6 })
      .map((edits) => edits.reduce((all, [at, cut, piece]) => all.slice(0, at) + piece + all.slice(at + cut), text));
    let readable = 0;
    const survives = fc.asyncProperty(mangled, async (content) => {
      const found = await read(content).catch((error) => void expect(error).toBeInstanceOf(ZescopeError));
      if (found) readable++;
      for (const { count, min } of found?.series ?? [])
        expect(count === 0 ? min === null : Number.isFinite(min)).toBe(true);
    });
    await fc.assert(survives, { numRuns: 200 });
    expect(readable).toBeGreaterThan(10);
  });
});

test.each([
  ['00:00:03.000,    0,    0, 60.0', 'The file is cut off in line 8, which was left out.'],
  ['00:00:03.000,    0,    0, 60.00, Not Throttled, 91.00, 130.5', 'its last value, "130.5", counts as missing'],
])('a last line %j gives no value, and a warning', async (line, warning) => {
  const found = await read(fixture('xpu-smi.csv') + line);
  expect(found.find('GPU Power')).toMatchObject({ count: 3, min: 100.5 });
  expect(found.warnings[0]).toContain(warning);
});

test.each(['start,end\n100,1500\n100,900', 'start,end\n100,900'])('%j has no thread that ends at 900', async (text) => {
  const found = await read(text);
  expect(found.threads!.invalid).toBe(1);
  expect(found.warnings[0]).toContain('end the file with a line break');
});

test('a gzip archive that is cut off gives what it has, and says so', async () => {
  const found = await read(gzipSync(fixture('threads.csv')).subarray(0, -8));
  expect(found).toMatchObject({ threads: { count: 4 }, warnings: ['The gzip archive is cut off.'] });
});

test('quoted blanks are missing, and rows of units or totals are no measurements', async () => {
  const found = await read('"RC6 %","IRQ /s"\n%,/s\n"  ","\x1b[31m4\x1b[0m"\n" 6"," N/A"\nTotal,4\n');
  expect(found.series.map(({ count, missing, min }) => [count, missing, min])).toEqual([
    [1, 1, 6],
    [1, 1, 4],
  ]);
  expect(found.warnings).toContain(
    'Line 2 was left out: it holds totals or words, not measurements. This happened 2 times.',
  );
});

test('a header in colour or in lower case means the same, and a moved decimal point gives no value', async () => {
  const found = await read('\x1b[1mgputime[ns];busy[%];query begin time[ns]\x1b[0m\n10;39.954.498;10\n10;４０;20\n');
  expect(found.series.map(({ aggregate }) => aggregate)).toEqual([20, 40, null]);
  expect(found.warnings).toEqual([expect.stringContaining('39954498 %')]);
});

test('a bare list of events may follow other text', async () => {
  const found = await read('// [run 3]\n[{"ph":"X","cat":"kernel","name":"k","ts":1,"dur":2}]\n');
  expect(found).toMatchObject({ kernels: [{ totalNs: 2000 }], warnings: [] });
});

test('a GPU keeps its name in a trace whose keys were sorted, either way', async () => {
  const deviceProperties = [{ computeMajor: 9, id: 0, name: 'Graphics [0x56a0]', sizes: [8, 16] }];
  const traceEvents = [{ cat: 'kernel', dur: 2, name: 'k', ph: 'X', pid: 0, ts: 1 }];
  for (const trace of [
    { deviceProperties, traceEvents },
    { traceEvents, deviceProperties },
  ])
    expect((await read(JSON.stringify(trace))).gpuTime).toMatchObject([{ deviceName: 'Graphics [0x56a0]' }]);
});

test('an archive that unpacks past the limit is refused before any of it is parsed', async () => {
  const limits = recordingLimits as { importBytes: number };
  const { importBytes } = limits;
  onTestFinished(() => void (limits.importBytes = importBytes));
  limits.importBytes = 2 ** 23;
  // Parsing would stop at the second line.
  await expect(read(gzipSync(`start,end\n0.5,1.5\n${'\n'.repeat(2 ** 23)}`))).rejects.toMatchObject({ kind: 'limit' });
});

test('Latin-1 text is read as such', async () => {
  const found = await read(Buffer.from('Timestamp,DeviceId,T (°C)\n10:00:00,0,40\n', 'latin1'));
  expect(found.find('T').unit).toBe('°C');
});

test.each(fixtureNames)('%s in UTF-16 with no BOM is refused', async (name) => {
  await expect(read(Buffer.from(fixture(name), 'utf16le'))).rejects.toThrow(/no byte order mark/);
});

test('cells are split as csv-parse splits them', () => {
  const cells = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', ',', ';', '"', '1') }), {
    minLength: 1,
    maxLength: 6,
  });
  fc.assert(
    fc.property(cells, fc.constantFrom(',', ';'), (row, delimiter) => {
      const line = row.map(quoted).join(delimiter);
      expect(splitCells(line, delimiter)).toEqual(parse(line, { delimiter })[0]);
    }),
    { numRuns: 500 },
  );
});

test('a row of plain numbers has the same cells as any other, and the values that Number gives', () => {
  const number = fc.stringMatching(/^ ?\d{1,9}(\.\d{0,9})?$/);
  const cell = fc.oneof(number, fc.string({ unit: fc.constantFrom(...'a ,".1-') }));
  let plainRows = 0;
  const agrees = fc.property(fc.array(cell, { maxLength: 8 }), (row) => {
    const line = row.join();
    const cells = splitCells(line, ',');
    for (const width of [cells.length - 1, cells.length + 1]) expect(plainRow(line, ',', width)).toBeUndefined();
    const plain = plainRow(line, ',', cells.length);
    if (!plain) return;
    plainRows++;
    expect(plain.starts.map((at) => cellAt(line, at, ',').text)).toEqual(cells);
    plain.numbers.forEach((value, at) => expect([NaN, Number(cells[at])]).toContainEqual(value));
  });
  fc.assert(agrees, { numRuns: 500 });
  expect(plainRows).toBeGreaterThan(100);
});

test.each([
  [['1,234', '0,5'], ';', [1.234, 0.5]],
  [['1.234', '1.234,5'], ';', [1234, 1234.5]],
  [['1,234', '2.5'], ';', [1234, 2.5]],
  [['1.234', '7'], ',', [1.234, 7]],
  [['1,234', '1,234,567'], ',', [1234, 1_234_567]],
  [['1 234,5', '45 %', '−3', '6,9E-06'], ';', [1234.5, 45, -3, 6.9e-6]],
  [['1.2.3', '12,34,5', '1e999', '.', ''], ',', [NaN, NaN, NaN, NaN, NaN]],
])('%j split by %j are %j', (cells, delimiter, numbers) => {
  expect(cells.map((cell) => parseNumber(cell, decimalMarkOf(cells, delimiter)))).toEqual(numbers);
});
