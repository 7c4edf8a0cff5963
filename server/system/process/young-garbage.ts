// V8 lets 32 MB of dead buffers pile up before it looks at its young objects, and a fast stream makes that much several
// times a second. Looking sooner takes a fraction of a millisecond, and keeps memory small and in the CPU's cache.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const MAX_GARBAGE_BYTES = 3 * 2 ** 20;

type Collect = (options: { type: 'minor' }) => void;

let garbageBytes = 0;

function exposeCollector(): Collect {
  // Once glibc has freed a block this large, it stops giving smaller ones back to the kernel and faulting them in again.
  Buffer.allocUnsafeSlow(2 * MAX_GARBAGE_BYTES);
  setFlagsFromString('--expose-gc');
  const exposed = runInNewContext('gc') as Collect;
  setFlagsFromString('--no-expose-gc');
  return exposed;
}

// At load, since V8's flags are the whole process's and a worker thread that is starting reads them.
const collect = exposeCollector();

/** Tells of buffers that will be garbage once the present task is over. */
export function noteGarbage(bytes: number): void {
  if ((garbageBytes += bytes) < MAX_GARBAGE_BYTES) return;
  garbageBytes = 0;
  setImmediate(() => collect({ type: 'minor' }));
}
