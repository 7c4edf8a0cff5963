import { readdirSync } from 'node:fs';
import path from 'node:path';
import { root } from './setup/shell.js';

export const nativeSources = readdirSync(path.join(root, 'native'), { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.(cc|h)$/.test(file))
  .map((file) => path.join('native', file));
