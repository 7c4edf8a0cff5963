import { readdirSync } from 'node:fs';
import path from 'node:path';
import { root } from './setup/shell.js';

export const nativeSources = ['native', 'testbed', 'bench'].flatMap((folder) =>
  readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(cc|cpp|h)$/.test(file))
    .map((file) => path.join(folder, file)),
);
