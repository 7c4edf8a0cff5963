import * as z from 'zod';
import { ZescopeError, type ErrorBody } from '../base/errors.ts';
import { endpoint, type Api } from '../protocol/endpoint.ts';

export interface Progress {
  message: string;
  /** From 0 to 1, where it is known. */
  fraction?: number;
}

/** Long work on the server. An endpoint that starts some answers with this at once. */
export interface Job<Result = unknown> {
  id: string;
  kind: string;
  owner: string;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  /** Grows with every change. */
  revision: number;
  progress: Progress;
  /** The result so far. With `after`, it is given only if it is newer than that revision. */
  preview?: Result;
  result?: Result;
  error?: ErrorBody;
}

export const getJob = endpoint<Job>()({
  method: 'GET',
  path: '/jobs/:id',
  role: 'viewer',
  summary: 'Read a job. With `after`, wait a while for a revision later than that one.',
  input: z.object({ id: z.string(), after: z.coerce.number().int().optional() }),
});

export const cancelJob = endpoint<Job>()({
  method: 'DELETE',
  path: '/jobs/:id',
  role: 'runner',
  summary: 'Cancel a job.',
  input: z.object({ id: z.string() }),
});

interface Following<Result> {
  onProgress?: (progress: Progress) => void;
  onPreview?: (preview: Result) => void;
  signal?: AbortSignal;
}

/** Waits for a job's result, or throws its error. Aborting the signal cancels the job. */
export async function followJob<Result>(
  api: Api,
  started: Job<Result>,
  { onProgress, onPreview, signal }: Following<Result> = {},
): Promise<Result> {
  const { id } = started;
  // If the request fails, so does the polling below, which reports it.
  const cancel = (): void => void api.call(cancelJob, { id }).catch(() => {});
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    let job: Job = started;
    while (job.state === 'running') {
      onProgress?.(job.progress);
      if (job.preview !== undefined) onPreview?.(job.preview as Result);
      job = await api.call(getJob, { id, after: job.revision });
    }
    if (job.error) throw ZescopeError.from(job.error);
    return job.result as Result;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}
