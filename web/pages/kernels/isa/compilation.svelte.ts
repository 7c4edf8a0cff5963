import { untrack } from 'svelte';
import { compileIsa, type IsaRequest } from '../../../../shared/api/mix.ts';
import type { IsaKernel, IsaResult } from '../../../../shared/kernels/isa/listing.ts';
import { api } from '../../../core/api.ts';
import { Task } from '../../../core/task.svelte.ts';

const TYPING_PAUSE_MS = 600;

/** Machine code, with the text that it was compiled from. */
export interface Version {
  target: string;
  source: string;
  kernel: IsaKernel;
}

/** Keeps up with a source that is being edited. The last version that compiled stays. */
export class Compilation {
  readonly task = new Task<IsaResult>();
  version = $state.raw<Version>();
  #asked?: string;
  #gpu?: string;

  /** For an effect: it returns the effect's teardown. */
  follow(request: IsaRequest): () => void {
    const key = JSON.stringify(request);
    const gpu = JSON.stringify([request.target, request.device]);
    const isEdit = untrack(() => this.version !== undefined) && gpu === this.#gpu;
    this.#gpu = gpu;
    const timer = setTimeout(() => void this.#compile(request, key), isEdit ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }

  async #compile(request: IsaRequest, key: string): Promise<void> {
    if (key === this.#asked && !this.task.error) return;
    this.#asked = key;
    const result = await this.task.runJob(() => api.call(compileIsa, request));
    if (result)
      this.version = { target: result.target, source: request.files[request.source] ?? '', kernel: result.kernels[0] };
  }
}
