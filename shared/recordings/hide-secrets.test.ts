import { expect, test } from 'vitest';
import { hideSecrets } from './hide-secrets.ts';

test.each([
  ['--api-key=hunter2', '--api-key=***'],
  ['--api_key|hunter2|--steps|3', '--api_key|***|--steps|3'],
  ['-password|two words', '-password|***'],
  ['--db.pass=a b&c;d', '--db.pass=***'],
  ['--hfToken|x', '--hfToken|***'],
  ['env|PGPASSWORD=x|AWS_SECRET_ACCESS_KEY=y/z|psql', 'env|PGPASSWORD=***|AWS_SECRET_ACCESS_KEY=***|psql'],
  ['wandb.key=x', 'wandb.key=***'],
  ['--env=API_TOKEN=x', '--env=API_TOKEN=***'],
  ['-H|Authorization: Bearer x', '-H|Authorization: ***'],
  ['--header=Authorization: Basic eDp5', '--header=Authorization: ***'],
  ['-u|ada:x|--user=ada:y', '-u|ada:***|--user=ada:***'],
  ['postgres://ada:p@ss@db/runs', 'postgres://***@db/runs'],
  ['https://store/blob?sv=1&sig=x%3D&token=y&n=2', 'https://store/blob?sv=1&sig=***&token=***&n=2'],
  ['--config|{"model": "m", "api_key": "a \\" b"}', '--config|{"model": "m", "api_key": "***"}'],
  [`sh|-c|cd x; KEY=y ./a --token 'p q' -u ada:z -n 1`, `sh|-c|cd x; KEY=*** ./a --token '***' -u ada:*** -n 1`],
  [`-k|hf_${'abcdefgh'.repeat(4)}`, '-k|***'],
  [`login|${'0123456789abcdef'.repeat(2)}`, 'login|***'],
  ['eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.', '***'],
])('%s is stored as %s', (given, stored) => {
  const hidden = hideSecrets(['./app', ...given.split('|')]);
  expect(hidden.slice(1).join('|')).toBe(stored);
  expect(hideSecrets(hidden)).toEqual(hidden);
});

test('a secret variable’s value is hidden wherever the shell put it', () => {
  const env = { MY_API_KEY: 'open sesame', PWD: '/srv/runs', MODEL: 'llama-3', DEBUG_KEY: '1' };
  expect(hideSecrets(['./app', '-kopen sesame', '/srv/runs/llama-3', '1'], env)).toEqual([
    './app',
    '-k***',
    '/srv/runs/llama-3',
    '1',
  ]);
});

test('ordinary arguments are kept', () => {
  const command = [
    '/opt/spack/python-3.12-q4xk2mzv7hf3a6bdn5wjrt2ylcse4gpo/bin/python',
    ...['-u', 'train.py', '--model=meta-llama/Meta-Llama-3-8B-Instruct', '--max-tokens', '100', '--tokenizer', 'gpt2'],
    ...['--key-size=256', '--password-file', 'pw.txt', '--passes', '2', '--use-auth', '--author', 'ada'],
    ...['https://data/set?page=2', '123456789012345678901234'],
  ];
  expect(hideSecrets(command)).toEqual(command);
});
