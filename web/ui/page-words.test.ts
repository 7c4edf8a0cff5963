import { expect, test } from 'vitest';
import { inPageWords } from './page-words.ts';

test.each([
  ['Allow it longer with --timeout.', 'Allow it longer with the deadline under Measure.'],
  ['Use a smaller size or a longer --timeout.', 'Use a smaller size or a longer deadline under Measure.'],
  ['The code suggests --timing t:start,end.', 'The code suggests `t:start,end` in the Timing buffer field.'],
  ['periodNs: the shortest period is 10 µs', 'The shortest period is 10 µs'],
  ['Give --arg a=COUNT --arg n=VALUE', 'Fill in each argument.'],
  ['Give one, such as --global 1024,1024.', 'Give one.'],
  ['Check the sizes. `zescope mix` finds the line.', 'Check the sizes. The Instruction mix tab finds the line.'],
  ['Collect one pass at a time. `zescope plan EVENT…` lists them.', 'Collect one pass at a time.'],
  ['Run `zescope metrics PATTERN` to search the catalogue.', ''],
  [
    'timeoutSeconds: must be at least 1; launch.global.0: is missing',
    'Timeout seconds must be at least 1; Global is missing',
  ],
])('the page rewords "%s"', (message, reworded) => {
  expect(inPageWords(message)).toBe(reworded);
});

test.each(['Start zescope with `--allow-frequency-control`.', 'k.cl:3: error: expected ; after --count'])(
  'the page leaves "%s" alone',
  (message) => expect(inPageWords(message)).toBe(message),
);
