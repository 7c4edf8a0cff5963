import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { setUp } from './setup/index.js';
import { root } from './setup/shell.js';

await setUp();

// The server runs in this process, so that signals reach it. A later `--simulate` overrides this one.
process.argv.splice(2, 0, 'serve', '--simulate', 'auto');
await import(pathToFileURL(path.join(root, 'dist/server/cli.js')).href);
