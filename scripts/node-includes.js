// Prints the compiler flags that find the Node-API headers, wherever npm put them.
import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);
const folders = [
  path.dirname(require.resolve('node-addon-api')),
  path.join(path.dirname(require.resolve('node-api-headers')), 'include'),
];
console.log(folders.map((folder) => `-isystem '${folder}'`).join(' '));
