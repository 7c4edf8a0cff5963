import { inspectSource, runKernel, sweepKernel, type SweepRequest } from '../../../shared/api/kernels.ts';
import type { Inspection, LaunchProblem } from '../../../shared/kernels/diagnostics.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { RunResult, SweepResult } from '../../../shared/kernels/result.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { hasId } from '../../../shared/model/device.ts';
import type { KernelRun } from '../../../shared/recordings/recording.ts';
import { api } from '../../core/api.ts';
import { devices } from '../../core/state.ts';
import { Task } from '../../core/task.svelte.ts';
import { newContent, type Content } from './draft/content.ts';
import { defaultsFor, formOf, isAnotherKernel } from './draft/defaults.ts';
import { Draft } from './draft/draft.svelte.ts';

/** How to measure. A field that is left empty is null, and the server chooses. */
interface Settings {
  device?: string;
  warmup: number | null;
  repeats: number | null;
  timeoutSeconds: number | null;
  pinMHz: number | null;
  probes: boolean;
  events: string[];
}

/** The draft, and what the server has made of it. It outlives the page, so a run goes on while the user looks elsewhere. */
class Lab {
  readonly draft = new Draft();
  readonly inspection = new Task<Inspection>();
  readonly run = new Task<RunResult>();
  readonly opening = new Task<KernelRun>();
  readonly sweep = new Task<SweepResult>();
  settings = $state<Settings>({
    warmup: null,
    repeats: null,
    timeoutSeconds: null,
    pinMHz: null,
    probes: true,
    events: [],
  });
  /** The stored run before the one shown. */
  previousRun = $state<string>();
  /** The kernels of the last source that built, so that the form stays while the user types. */
  kernels = $state.raw<Signature[]>([]);
  #formKernel?: Signature;
  #otherForms: Record<string, Partial<Content>> = {};
  #inspecting?: { key: string; done: Promise<void> };

  /** Unless the user chose, real hardware comes before a simulated GPU. */
  readonly device = $derived.by(() => {
    const usable = devices().filter(({ unavailable }) => !unavailable.kernels);
    return (
      usable.find((device) => hasId(device, this.settings.device)) ??
      usable.find(({ simulated }) => !simulated) ??
      usable.at(0)
    );
  });
  readonly signature = $derived(
    this.kernels.find(({ name }) => name === this.draft.content.kernel) ?? this.kernels.at(0),
  );
  /** Where the last run's error lies. */
  readonly problem = $derived((this.run.error?.details ?? {}) as LaunchProblem);
  readonly diagnostics = $derived(
    this.problem.diagnostics?.length ? this.problem.diagnostics : (this.inspection.value?.diagnostics ?? []),
  );
  readonly suggestions = $derived(
    this.problem.suggestions?.length ? this.problem.suggestions : (this.inspection.value?.suggestions ?? []),
  );

  /** Arguments that the user gave for another kernel, or for a parameter since removed, are left out. */
  readonly launch: Launch = $derived.by(() => {
    const content = this.draft.snapshot();
    const names = this.signature?.parameters.map(({ name }) => name);
    const args = Object.entries(content.args).filter(
      ([name, value]) => value !== '' && (names?.includes(name) ?? true),
    );
    return {
      ...content,
      kernel: this.signature?.name ?? content.kernel,
      args: Object.fromEntries(args),
      data: this.draft.data,
    };
  });

  /** Forgets all that belonged to the draft before. */
  reset(): void {
    for (const task of [this.inspection, this.run, this.opening, this.sweep]) {
      task.cancel();
      task.value = task.error = undefined;
    }
    this.kernels = [];
    this.#otherForms = {};
    this.previousRun = this.#formKernel = this.#inspecting = undefined;
  }

  /** Compiles the source, unless it is as it was last time, and fills in the form. */
  inspect(): Promise<void> {
    const request = { ...this.draft.program, device: this.device?.uuid };
    const key = JSON.stringify(request);
    if (this.#inspecting?.key === key && !this.inspection.error) return this.#inspecting.done;
    if (this.problem.diagnostics?.length) this.run.error = undefined;
    const done = this.inspection
      .run((signal) => api.call(inspectSource, request, { signal }))
      .then((found) => {
        if (!found?.kernels.length) return;
        this.kernels = found.kernels;
        this.fillForm();
      });
    this.#inspecting = { key, done };
    return done;
  }

  /** Each kernel gets a form of its own, which is there again on going back to it. */
  fillForm(): void {
    const { signature, draft } = this;
    if (!signature) return;
    if (this.#formKernel && isAnotherKernel(this.#formKernel, signature)) {
      this.#otherForms[this.#formKernel.name] = formOf(draft.snapshot());
      Object.assign(draft.content, this.#otherForms[signature.name] ?? formOf(newContent()));
    }
    this.#formKernel = signature;
    Object.assign(draft.content, { kernel: signature.name, ...defaultsFor(signature, draft.snapshot()) });
  }

  async start(): Promise<RunResult | undefined> {
    this.opening.error = undefined;
    const before = this.run.value?.recording;
    const result = await this.run.runJob(async () => {
      await this.inspect();
      const { probes, events } = $state.snapshot(this.settings);
      return api.call(runKernel, { ...this.#measuring(), launch: this.launch, probes, events });
    });
    if (!result) return undefined;
    this.previousRun = before;
    this.draft.run = result.recording;
    return result;
  }

  async startSweep(axes: Pick<SweepRequest, 'locals' | 'defines'>): Promise<void> {
    await this.sweep.runJob(async () => {
      await this.inspect();
      return api.call(sweepKernel, { ...this.#measuring(), ...axes, launch: this.launch });
    });
  }

  #measuring(): Partial<Pick<SweepRequest, 'device' | 'warmup' | 'repeats' | 'timeoutSeconds' | 'pinMHz'>> {
    const { warmup, repeats, timeoutSeconds, pinMHz } = this.settings;
    const given = Object.entries({ warmup, repeats, timeoutSeconds, pinMHz }).filter(([, value]) => value !== null);
    return { ...Object.fromEntries(given), device: this.device?.uuid };
  }
}

export const lab = new Lab();
