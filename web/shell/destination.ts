import { decodeSource } from '../../shared/base/text.ts';

const KERNEL_FILE = /\.(cl|clh|h|hh|hpp|inc|npy|bin)$/i;
const RECORDING_FILE = /\.(zescope|csv|jsonl)$/i;
const HEAD_BYTES = 4096;

type Destination = 'kernels' | 'recordings';

async function evidenceIn(file: File): Promise<Destination | undefined> {
  if (KERNEL_FILE.test(file.name)) return 'kernels';
  if (RECORDING_FILE.test(file.name)) return 'recordings';
  const head = decodeSource(new Uint8Array(await file.slice(0, HEAD_BYTES).arrayBuffer()));
  if (head.includes('"traceEvents"')) return 'recordings';
  return /^\s*\{.*"(\$schema|source)"\s*:/s.test(head) ? 'kernels' : undefined;
}

/** The page that opens a set of dropped files. What could be either stays in Kernels if it is dropped there. */
export async function destinationOf(files: File[], droppedOn: string): Promise<Destination> {
  const evidence = await Promise.all(files.map(evidenceIn));
  if (evidence.includes('kernels')) return 'kernels';
  return droppedOn === 'kernels' && !evidence.includes('recordings') ? 'kernels' : 'recordings';
}
