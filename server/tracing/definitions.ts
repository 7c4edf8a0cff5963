// The texts of one log, to which its launches and calls refer by number.
import { provenanceOf, type Provenance } from '../../shared/model/reading.ts';
import type { DeviceLocation } from '../../shared/model/series.ts';
import { isSimulated } from '../devices/simulator/label.ts';
import { rankIn } from './rank.ts';

export interface Name {
  id: number;
  text: string;
  details: Record<string, string | number>;
}

export interface Place extends DeviceLocation {
  deviceName: string;
  provenance: Provenance;
}

export interface Queue extends Place {
  /** Such as `compute 0.1`: the kind, the queue group and the index in it. */
  engine: string;
  /** Among the queues and immediate lists of its process. */
  number: number;
}

/** From keys and values in turn. */
function recordOf<Value>(fields: string[], valueOf: (text: string) => Value): Record<string, Value> {
  const record: Record<string, Value> = {};
  for (let at = 0; at < fields.length; at += 2) record[fields[at]] = valueOf(fields[at + 1]);
  return record;
}

const detailOf = (text: string): string | number => (/^\d+$/.test(text) ? Number(text) : text);

export class Definitions {
  readonly pid: number;
  /** What is traced, such as `Level Zero` or `ITT`. */
  source = '';
  program = '';
  rank?: number;
  /** These two are by number, and are asked for every record. */
  readonly names: (Name | undefined)[] = [];
  readonly queues: (Queue | undefined)[] = [];
  readonly devices = new Map<number, Place>();
  /** By card, in the order of a query's values. */
  readonly metrics = new Map<string, string[]>();
  readonly notes: string[] = [];
  readonly #uuids: Map<string, string>;
  #queueCount = 0;

  constructor(pid: number, otherIds: Record<string, string> = {}) {
    this.pid = pid;
    this.#uuids = new Map(Object.entries(otherIds));
  }

  get process(): string {
    return `${this.program} (${this.pid})`;
  }

  add(type: 'name' | 'device' | 'queue' | 'metrics' | 'note' | 'process', id: number, fields: string[]): void {
    const [first, ...rest] = fields;
    if (type === 'note') this.notes.push(first);
    else if (type === 'metrics') this.metrics.set(first, rest);
    else if (type === 'name') this.names[id] = { id, text: first, details: recordOf(rest, detailOf) };
    else if (type === 'device') {
      const [tile, deviceName] = [Number(rest[0]), rest[1]];
      const provenance = provenanceOf({ simulated: isSimulated(deviceName) });
      this.devices.set(id, {
        device: this.#uuids.get(first) ?? first,
        tile: tile < 0 ? null : tile,
        deviceName,
        provenance,
      });
    } else if (type === 'queue') {
      const place = this.devices.get(Number(first));
      if (place) this.queues[id] = { ...place, engine: rest[0], number: ++this.#queueCount };
    } else if (type === 'process') {
      [this.source, this.program] = fields;
      this.rank = rankIn(recordOf(fields.slice(2), String));
    }
  }
}
