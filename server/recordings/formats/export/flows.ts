import type { Span } from '../../../../shared/model/sink.ts';
import type { TraceEvents } from './trace-events.ts';

interface End {
  pid: number;
  tid: number;
  ns: number;
}

/** The arrows from launches to their work. Spans come in any order, so the arrows are written last. */
export class Flows {
  readonly #launches = new Map<number, End>();
  readonly #work: (End & { correlation: number })[] = [];

  add({ kind, correlation }: Span, end: End): void {
    if (correlation === undefined) return;
    if (kind !== 'host') this.#work.push({ ...end, correlation });
    else if (end.ns < (this.#launches.get(correlation)?.ns ?? Infinity)) this.#launches.set(correlation, end);
  }

  /** A flow has one end, so a call that launched several commands starts one for each. */
  write(events: TraceEvents): void {
    this.#work.forEach((work, position) => {
      const launch = this.#launches.get(work.correlation);
      if (!launch) return;
      const at = ({ pid, tid, ns }: End): object => {
        return { name: 'launch', cat: 'launch', id: position + 1, pid, tid, ts: Math.max(0, ns) / 1000 };
      };
      events.event({ ph: 's', ...at(launch) });
      events.event({ ph: 'f', bp: 'e', ...at(work) });
    });
  }
}
