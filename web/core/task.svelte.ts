import { untrack } from 'svelte';
import { followJob, type Job, type Progress } from '../../shared/api/jobs.ts';
import { errorBody, type ErrorBody } from '../../shared/base/errors.ts';
import { api } from './api.ts';
import { connection } from './connection.svelte.ts';

/** A request or a job as a page shows it. Starting it again cancels the one before; `value` stays until replaced. */
export class Task<Value> {
  value = $state.raw<Value>();
  error = $state.raw<ErrorBody>();
  progress = $state.raw<Progress>();
  running = $state(false);
  #controller?: AbortController;

  /** Never throws: it gives undefined if the work failed, was cancelled or was replaced. */
  async run(work: (signal: AbortSignal) => Promise<Value>): Promise<Value | undefined> {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    this.running = true;
    this.error = undefined;
    try {
      const value = await work(signal);
      if (!signal.aborted) return (this.value = value);
    } catch (failure) {
      if (!signal.aborted) this.error = errorBody(failure);
    } finally {
      if (!signal.aborted) this.#finish();
    }
    return undefined;
  }

  /** Starts a job on the server and follows it. `take` is given its preview, if it has one, and then its result. */
  runJob(
    start: () => Promise<Job<Value>>,
    take = (value: Value, _isPreview: boolean): Value => value,
  ): Promise<Value | undefined> {
    return this.run(async (signal) => {
      const onProgress = (progress: Progress): void => {
        if (!signal.aborted) this.progress = progress;
      };
      const onPreview = (preview: Value): void => {
        if (!signal.aborted) this.value = take(preview, true);
      };
      const result = await followJob(api, await start(), { signal, onProgress, onPreview });
      return signal.aborted ? result : take(result, false);
    });
  }

  cancel(): void {
    this.#controller?.abort();
    this.#finish();
  }

  #finish(): void {
    this.#controller = undefined;
    this.running = false;
    this.progress = undefined;
  }
}

/**
 * Loads now, and again whenever state that `work` reads before its first `await` changes. A load that failed is tried
 * again when the server comes back. Call it in a component.
 */
export function load<Value>(work: (signal: AbortSignal) => Promise<Value>): Task<Value> {
  const task = new Task<Value>();
  $effect(() => {
    if (connection.state === 'open') untrack(() => task.error?.kind === 'environment' && void task.run(work));
  });
  $effect(() => {
    void task.run(work);
    return () => task.cancel();
  });
  return task;
}
