import { cancelJob, getJob, type Job } from '../../../shared/api/jobs.ts';
import { inspectSource, runKernel, sweepKernel, type SweepRequest } from '../../../shared/api/kernels.ts';
import type { Inspection, LaunchProblem } from '../../../shared/kernels/diagnostics.ts';
import type { Launch } from '../../../shared/kernels/launch.ts';
import type { RunResult, SweepPoint, SweepResult } from '../../../shared/kernels/result.ts';
import type { Signature } from '../../../shared/kernels/signature.ts';
import { hasId } from '../../../shared/model/device.ts';
import type { KernelRun } from '../../../shared/recordings/recording.ts';
import { api } from '../../core/api.ts';
import { devices } from '../../core/state.ts';
import { Task } from '../../core/task.svelte.ts';
import { differs, newContent, type Content, type DataFiles } from './draft/content.ts';
import { defaultsFor, formOf, isAnotherKernel } from './draft/defaults.ts';
import { Draft } from './draft/draft.svelte.ts';
import { recall, remember, type SweepInput } from './tab-memory.ts';

/** A page that is unloading loses its connection first, and the job goes on. */
const isOver = ({ running, error }: Task<unknown>): boolean => !running && error?.kind !== 'environment';

export type OnShown = (run: RunResult, isFirst: boolean) => void;

/** A fix that was applied, with the times before it. */
export interface AppliedFix {
  title: string;
  medianNs: number;
  modelledNs?: number;
  /** The id of the run that followed it. */
  run?: string;
}

/** The draft, and what the server has made of it. It outlives the page, so a run goes on while the user looks elsewhere. */
export class Lab {
  readonly draft = new Draft();
  readonly inspection = new Task<Inspection>();
  readonly run = new Task<RunResult>();
  readonly opening = new Task<KernelRun>();
  readonly sweep = new Task<SweepResult>();
  readonly #memory = recall();
  settings = $state(this.#memory.settings);
  sweepForm = $state(this.#memory.sweepForm);
  /** The stored run before the one shown. */
  previousRun = $state(this.#memory.previousRun);
  applied = $state.raw<AppliedFix>();
  #isPreviewed = $state(false);
  #sweepInput = $state.raw(this.#memory.sweep?.input);
  #runJob = $state(this.#memory.runJob);
  #sweepJob = $state.raw(this.#memory.sweepJob);
  /** A result holds its launch, but for the data files. */
  #runData = $state.raw<DataFiles>({});
  #sweepData = $state.raw<DataFiles>({});
  /** The kernels of the last source that built, so that the form stays while the user types. */
  kernels = $state.raw<Signature[]>([]);
  #formKernel?: Signature;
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
  /** Whether the run that is shown still waits for its slower evidence. */
  readonly isConcluding = $derived(this.run.running && this.#isPreviewed);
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

  /** Whether the run that is shown is of the launch as it stands. */
  readonly isRunCurrent = $derived.by(() => {
    const { value: run } = this.run;
    if (!run || this.#hasReplaced(this.#runData)) return false;
    return !differs(
      { ...run.launch, kernel: run.kernel },
      { ...this.launch, kernel: this.launch.kernel ?? run.kernel },
    );
  });

  /** The last sweep, unless it was of another kernel. */
  readonly sweepOfKernel = $derived(this.sweep.value?.kernel === this.launch.kernel ? this.sweep.value : undefined);

  /** Whether only what was swept has changed since, so that the sweep's points can still be applied. */
  readonly isSweepCurrent = $derived.by(() => {
    if (!this.#sweepInput || this.#hasReplaced(this.#sweepData)) return false;
    const { launch, device, sweepsLocal, sweptDefines } = this.#sweepInput;
    const unswept = ({ defines, local, ...rest }: Content): Content => ({
      ...rest,
      regions: [],
      local: sweepsLocal ? undefined : local,
      defines: Object.fromEntries(Object.entries(defines).filter(([name]) => !sweptDefines.includes(name))),
    });
    return device === this.device?.uuid && !differs(unswept(launch), unswept(this.launch));
  });

  constructor() {
    this.sweep.value = this.#memory.sweep?.result;
  }

  /** For an effect: it keeps what a reload would lose. */
  save(): void {
    const { settings, sweepForm, previousRun, sweep } = this;
    this.draft.save();
    remember({
      settings,
      sweepForm,
      previousRun,
      sweep: sweep.value && this.#sweepInput && { input: this.#sweepInput, result: sweep.value },
      runJob: this.#runJob,
      sweepJob: this.#sweepJob,
    });
  }

  /** Counters and clocks belong to one device. */
  chooseDevice(device: string | undefined): void {
    Object.assign(this.settings, { device, events: [], pinMHz: null });
  }

  /** Forgets all that belonged to the draft before. */
  reset(): void {
    for (const task of [this.inspection, this.run, this.opening, this.sweep]) {
      task.cancel();
      task.value = task.error = undefined;
    }
    this.kernels = [];
    this.sweepForm = { values: {} };
    this.#runJob = this.#sweepJob = this.previousRun = this.#formKernel = this.#inspecting = undefined;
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
      draft.otherForms = { ...draft.otherForms, [this.#formKernel.name]: formOf(draft.snapshot()) };
      Object.assign(draft.content, formOf({ ...newContent(), ...structuredClone(draft.otherForms[signature.name]) }));
      this.sweepForm = { values: {} };
    }
    this.#formKernel = signature;
    Object.assign(draft.content, { kernel: signature.name, ...defaultsFor(signature, draft.snapshot()) });
  }

  /** `onShown` is told of the first picture, and then of the whole run. */
  start(onShown?: OnShown, applied?: AppliedFix): Promise<RunResult | undefined> {
    this.opening.error = undefined;
    const start = async (): Promise<Job<RunResult>> => {
      await this.inspect();
      const { probes, events, experiments } = $state.snapshot(this.settings);
      const asked = { launch: this.launch, probes, events, experiments, preview: true };
      return api.call(runKernel, { ...this.#measuring(), ...asked });
    };
    return this.#followRun(start, (run, isFirst) => {
      if (isFirst) this.applied = applied && { ...applied, run: run.id };
      onShown?.(run, isFirst);
    });
  }

  /** A run that is already shown is kept, and its job ends with the verdict as far as it got. */
  cancelRun(): void {
    if (this.isConcluding) api.call(cancelJob, { id: this.#runJob! }).catch(() => this.run.cancel());
    else this.run.cancel();
  }

  show(run: RunResult, data = this.draft.data): void {
    this.run.value = run;
    this.draft.run = run.recording;
    this.#runData = data;
  }

  startSweep(axes: Pick<SweepRequest, 'locals' | 'defines'>): Promise<void> {
    return this.#followSweep(async () => {
      await this.inspect();
      const { data, ...launch } = this.launch;
      const measuring = this.#measuring();
      const job = await api.call(sweepKernel, { ...measuring, ...axes, launch: { ...launch, data } });
      const swept = { sweepsLocal: axes.locals.length > 0, sweptDefines: Object.keys(axes.defines) };
      return { job, input: { launch, device: measuring.device, ...swept } };
    });
  }

  /** A local size that follows a define must go on following it, so the point's expression is taken, not its value. */
  applyPoint({ defines, localExpression }: SweepPoint): void {
    Object.assign(this.draft.content.defines, defines);
    this.draft.content.local = localExpression;
  }

  /** Follows the jobs that an earlier load of this tab started. Gives the run's result, if there was one. */
  async resume(onShown?: OnShown): Promise<RunResult | undefined> {
    const read = <Result>(id: string): Promise<Job<Result>> => api.call(getJob, { id }) as Promise<Job<Result>>;
    const [runJob, sweepJob] = [this.#runJob, this.#sweepJob];
    if (sweepJob && !this.sweep.running)
      void this.#followSweep(async () => ({ job: await read(sweepJob.id), input: sweepJob.input }));
    return runJob && !this.run.running ? this.#followRun(() => read(runJob), onShown) : undefined;
  }

  async #followRun(start: () => Promise<Job<RunResult>>, onShown?: OnShown): Promise<RunResult | undefined> {
    const { data, run: before } = this.draft;
    let first: RunResult | undefined;
    const take = (given: RunResult, isPreview: boolean): RunResult => {
      // After a reload, the run before this one may still be opening.
      this.opening.cancel();
      this.previousRun = before ?? this.previousRun;
      this.#isPreviewed = isPreview;
      // The views of the threads have worked on the first picture's objects, and need not start again.
      const { tables, context, threadFindings } = first ?? given;
      const run = { ...given, tables, context, threadFindings };
      this.show(run, data);
      onShown?.(run, !first);
      first ??= run;
      return run;
    };
    const follow = async (): Promise<Job<RunResult>> => {
      const job = await start();
      this.#runJob = job.id;
      return job;
    };
    this.#isPreviewed = false;
    const result = await this.run.runJob(follow, take);
    if (isOver(this.run)) this.#runJob = undefined;
    return result;
  }

  async #followSweep(start: () => Promise<{ job: Job<SweepResult>; input: SweepInput }>): Promise<void> {
    const { data } = this.draft;
    const result = await this.sweep.runJob(async () => {
      const { job, input } = await start();
      this.#sweepJob = { id: job.id, input };
      return job;
    });
    if (result) [this.#sweepInput, this.#sweepData] = [this.#sweepJob?.input, data];
    if (isOver(this.sweep)) this.#sweepJob = undefined;
  }

  #hasReplaced(data: DataFiles): boolean {
    return Object.entries(data).some(([name, bytes]) => this.draft.data[name] !== bytes);
  }

  #measuring(): Partial<Pick<SweepRequest, 'device' | 'warmup' | 'repeats' | 'timeoutSeconds' | 'pinMHz'>> {
    const { warmup, repeats, timeoutSeconds, pinMHz } = this.settings;
    const given = Object.entries({ warmup, repeats, timeoutSeconds, pinMHz }).filter(([, value]) => value !== null);
    return { ...Object.fromEntries(given), device: this.device?.uuid };
  }
}

export const lab = new Lab();
