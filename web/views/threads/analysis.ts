import { encodeFrame } from '../../../shared/protocol/frame.ts';
import { modelOf, type ThreadModel, type Threads } from '../../../shared/threads/model.ts';
import { isLarge } from '../../../shared/threads/overview.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';

/** The table goes as a frame: its columns may be views of a far larger buffer, which a message would copy whole. */
export type AnalysisRequest = Omit<Threads, 'table'> & { frame: Uint8Array };

const models = new WeakMap<ThreadTable, ThreadModel>();

/** The model is kept for as long as the table is, so that coming back to a view of a million threads costs nothing. */
export async function analyze(threads: Threads, signal: AbortSignal): Promise<ThreadModel> {
  const { table } = threads;
  const model = models.get(table) ?? (isLarge(table) ? await inWorker(threads, signal) : modelOf(threads));
  models.set(table, model);
  return model;
}

function inWorker({ table, ...rest }: Threads, signal: AbortSignal): Promise<ThreadModel> {
  const worker = new Worker(new URL('./analysis.worker.ts', import.meta.url), { type: 'module' });
  const frame = encodeFrame(table);
  worker.postMessage({ ...rest, frame } satisfies AnalysisRequest, [frame.buffer]);
  return new Promise<ThreadModel>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<ThreadModel>) => resolve(data);
    worker.onerror = ({ message }) =>
      reject(new Error(`The threads could not be analysed: ${message || 'the worker did not load'}.`));
    signal.addEventListener('abort', () => reject(signal.reason as Error));
  }).finally(() => worker.terminate());
}
