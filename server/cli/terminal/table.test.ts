import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTable, numeric, prose } from './table.ts';

const headings = ['Id', numeric('Size'), numeric('Count'), prose('Name')];
const rows = [
  ['a1b2c3', '1 KiB', 7, 'the first of two runs'],
  ['d4', '20 MiB', 1234, 'short'],
];

test.each([
  [80, ['Id        Size  Count  Name', 'a1b2c3   1 KiB      7  the first of two runs', 'd4      20 MiB   1234  short']],
  [
    35,
    [
      'Id        Size  Count  Name',
      'a1b2c3   1 KiB      7  the first of',
      '                       two runs',
      'd4      20 MiB   1234  short',
    ],
  ],
  [
    25,
    [
      'Id        Size  Count',
      '    Name',
      'a1b2c3   1 KiB      7',
      '    the first of two runs',
      'd4      20 MiB   1234',
      '    short',
    ],
  ],
])('a table in %i columns', (width, lines) => {
  expect(formatTable(headings, rows, width).split('\n')).toEqual(lines);
});

test('columns that do not fit side by side go on in a second table, with the rows named again', () => {
  expect(formatTable(headings.slice(0, 3), rows.slice(1), 12)).toBe('Id    Size\nd4  20 MiB\n\nId  Count\nd4   1234');
});

test('wide and combining characters keep the columns in line', () => {
  const names = [
    ['行列', 1],
    ['e\u0301', 2],
  ];
  expect(formatTable(['Name', numeric('N')], names, 80).split('\n')).toEqual(['Name  N', '行列  1', 'e\u0301     2']);
});

test('any table fits, and keeps each name whole and every character of its prose', () => {
  const name = fc.stringMatching(/^[A-Z]{1,30}$/);
  const words = fc.array(fc.stringMatching(/^[a-z_]{1,60}$/), { maxLength: 8 }).map((each) => each.join(' '));
  const table = fc.array(fc.tuple(name, words, name, name, words), { minLength: 1, maxLength: 4 });
  const lowerCase = (text: string) => text.match(/[a-z_]/g)?.sort() ?? [];
  fc.assert(
    fc.property(table, fc.integer({ min: 62, max: 200 }), (rows, width) => {
      const text = formatTable(['A', prose('B'), numeric('C'), 'D', prose('E')], rows, width);
      expect(text.split('\n').filter((line) => line.length > width)).toEqual([]);
      expect(text.split(/\s+/)).toEqual(expect.arrayContaining(rows.flatMap(([a, , c, d]) => [a, c, d])));
      expect(lowerCase(text)).toEqual(lowerCase(rows.flat().join()));
    }),
  );
});
