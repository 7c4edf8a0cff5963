import type { StreamInfo } from '../../shared/api/metrics.ts';
import type { Device } from '../../shared/model/device.ts';
import { missingFromError, type Missing } from '../../shared/model/reading.ts';
import type { Gap, GapReason, Sink } from '../../shared/model/sink.ts';
import { nowNs } from '../system/clock.ts';
import type { CounterBackend, RunningStream } from './backend.ts';
import type { Demand } from './claim.ts';

export interface StreamContext {
  device: Device;
  backend: CounterBackend;
  sink: Sink;
  /** Called when what `info` says has changed by itself. */
  changed: () => void;
}

/** One group on one tile for as long as anyone wants it, across pauses and changes of period. */
export class SharedStream {
  readonly #context: StreamContext;
  #running?: RunningStream;
  #askedPeriodNs?: number;
  #grant?: Pick<RunningStream, 'periodNs' | 'alignment'>;
  #problem?: Missing;
  #interruption?: { startNs: bigint; reason: GapReason; message: string };
  #droppedReports = 0;
  #gaps = 0;

  constructor(
    public demand: Demand,
    context: StreamContext,
  ) {
    this.#context = context;
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Makes it run as now demanded. */
  async run(): Promise<void> {
    const { tile, group, periodNs } = this.demand;
    const { device, backend, changed } = this.#context;
    if (this.#running && this.#askedPeriodNs === periodNs) return;
    if (this.#running) await this.interrupt('not-sampled', 'The sampling period changed');
    try {
      this.#running = this.#grant = await backend.start({
        device,
        tile,
        group,
        periodNs,
        onProblem: (problem) => {
          this.#problem = problem;
          changed();
        },
        onMerged: (reports) => {
          this.#droppedReports += reports;
          changed();
        },
      });
    } catch (error) {
      this.#problem = missingFromError(error);
      throw error;
    }
    this.#askedPeriodNs = periodNs;
    this.#problem = undefined;
    this.#endInterruption();
  }

  /** Frees the hardware. The gap is written when it is known how long it was. */
  async interrupt(reason: GapReason, message: string): Promise<void> {
    const running = this.#running;
    this.#running = undefined;
    await running?.stop();
    this.#interruption ??= { startNs: nowNs(), reason, message };
    this.#problem = { reason: 'not-sampled', message: `${message}.` };
  }

  async stop(): Promise<void> {
    await this.#running?.stop();
    this.#running = undefined;
    this.#endInterruption();
  }

  async flush(): Promise<void> {
    await this.#running?.flush();
  }

  count(gap: Gap): void {
    const { tile, group } = this.demand;
    if ((gap.tile ?? tile) !== tile || (gap.group ?? group) !== group) return;
    this.#gaps++;
    this.#droppedReports += gap.lostRows ?? 0;
    this.#context.changed();
  }

  info(): StreamInfo {
    const { periodNs, ...demand } = this.demand;
    const problem = this.#problem;
    return {
      device: this.#context.device.uuid,
      ...demand,
      state: !problem ? 'running' : problem.reason === 'not-sampled' ? 'paused' : 'failed',
      problem,
      requestedPeriodNs: periodNs,
      grantedPeriodNs: this.#grant?.periodNs ?? null,
      droppedReports: this.#droppedReports,
      gaps: this.#gaps,
      alignment: this.#grant?.alignment ?? 'exact',
    };
  }

  #endInterruption(): void {
    const { device, sink } = this.#context;
    const { tile, group } = this.demand;
    const interruption = this.#interruption;
    this.#interruption = undefined;
    if (interruption) sink.gap({ device: device.uuid, tile, group, kind: 'counters', endNs: nowNs(), ...interruption });
  }
}
