import { isWork } from '../../shared/model/sink.ts';
import type { Distribution, Side } from '../../shared/compare/comparison.ts';
import { distributionOf } from '../../shared/compare/statistics.ts';
import type { RunFigures } from '../../shared/kernels/result.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { durationsOf } from '../../shared/threads/records.ts';
import type { KernelFigures } from '../../shared/verdict/evidence.ts';
import { summarizeRecording } from '../recordings/any-file.ts';
import type { RecordingFile } from '../recordings/file/recording-file.ts';
import { remember } from '../../shared/base/remember.ts';

/** What one recording brings to a comparison. */
export interface Measurements {
  side: Side;
  summary: Summary;
  run?: RunFigures;
  /** Nanoseconds, by kernel. */
  times: Map<string, Distribution>;
  /** By kernel, where it has counters. */
  figures: Map<string, KernelFigures>;
  threadCycles?: Distribution;
  /** Throttling or another process, as in "the device was throttled". */
  disturbance?: string;
}

export function measurementsOf(recording: RecordingFile): Measurements {
  const summary = summarizeRecording(recording);
  const run = recording.run()?.result;
  const samples = new Map<string, number[]>(run && [[run.kernel, run.time.samplesNs]]);
  const throttled = new Set<string>();
  recording.timeline.replay({
    span(span) {
      if (span.kind === 'throttle') throttled.add(span.name);
      if (isWork(span)) remember(samples, span.name, () => []).push(Number(span.endNs - span.startNs));
    },
  });

  const table = recording.threads();
  const cycles = table && durationsOf(table).cycles.filter((value) => !Number.isNaN(value));
  const { devices = [], series } = summary;
  const used = devices.filter(({ uuid }) => series.some(({ device }) => device === uuid));
  const distinct = (key: 'name' | 'driver'): string =>
    [...new Set((used.length > 0 ? used : devices).map((device) => device[key]))].join(', ');
  // An imported trace names its GPUs itself. unitrace adds each one's number.
  const models = summary.gpuTime
    .filter(({ device, deviceName }) => device !== deviceName)
    .map(({ deviceName }) => deviceName.replace(/ #[\d.]+$/, ''));
  return {
    side: {
      name: summary.name,
      device: distinct('name') || [...new Set(models)].sort().join(', '),
      driver: distinct('driver'),
      provenance: recording.provenance(),
    },
    summary,
    run,
    times: new Map([...samples].map(([name, values]) => [name, distributionOf(values)])),
    figures: new Map(summary.kernels.flatMap(({ name, figures }) => (figures ? [[name, figures]] : []))),
    threadCycles: cycles?.length ? distributionOf(cycles) : undefined,
    disturbance: throttled.size > 0 ? `the device was throttled (${[...throttled].join('; ')})` : run?.disturbance,
  };
}
