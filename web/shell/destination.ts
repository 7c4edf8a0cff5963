import { decodeSource } from '../../shared/base/text.ts';
import { LAUNCH_HEAD_BYTES, isLaunchFile } from '../../shared/kernels/launch-file.ts';

const KERNEL_FILE = /\.(cl|clh|h|hh|hpp|inc|npy|bin|spv|zebin)$/i;
const RECORDING_FILE = /\.(zescope|csv|jsonl)$/i;

type Destination = 'kernels' | 'recordings';

async function evidenceIn(file: File): Promise<Destination | undefined> {
  if (KERNEL_FILE.test(file.name)) return 'kernels';
  if (RECORDING_FILE.test(file.name)) return 'recordings';
  const head = decodeSource(new Uint8Array(await file.slice(0, LAUNCH_HEAD_BYTES).arrayBuffer()));
  if (isLaunchFile(head)) return 'kernels';
  return head.includes('"traceEvents"') ? 'recordings' : undefined;
}

/** The page that opens a set of dropped files. What could be either stays in Kernels if it is dropped there. */
export async function destinationOf(files: File[], droppedOn: string): Promise<Destination> {
  const evidence = await Promise.all(files.map(evidenceIn));
  if (evidence.includes('kernels')) return 'kernels';
  return droppedOn === 'kernels' && !evidence.includes('recordings') ? 'kernels' : 'recordings';
}
