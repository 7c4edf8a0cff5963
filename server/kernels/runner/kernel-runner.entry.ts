import { Worker } from 'node:worker_threads';
import { Parent } from '../../system/process/parent.ts';
import { Runner } from './runner.ts';

// A kernel that never ends blocks this thread, which then cannot notice that the server has died.
const orphanWatch = `
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGKILL'), 1000);`;

new Parent<never>().serve(new Runner());
// Under process 1, as in the sandbox, Linux ends this process with its parent.
if (process.ppid !== 1) new Worker(orphanWatch, { eval: true }).unref();
