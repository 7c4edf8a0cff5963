// The type of span that an event of another tool's Chrome trace stands for.
import { LRUCache } from 'lru-cache';
import { importLimits } from '../../../../shared/base/limits.ts';
import { remember } from '../../../../shared/base/remember.ts';
import type { Span, SpanKind, SpanRole, SpanType } from '../../../../shared/model/sink.ts';
import { refuseAbove } from '../limits.ts';
import { isObject, textIn, type JsonObject } from '../text/json-values.ts';
import { copyDetails, hostRole } from './chrome-meaning.ts';
import type { TraceSurvey } from './chrome-survey.ts';
import { isLaunchNumber, kindOfCommand, splitTile } from './columns.ts';

export const MAX_DETAILS = 64;
/** Tools can give a launch three events, of which only the last is its time on the device. */
const STAGE = / \((?:(Queued|Appended|Submitted)|Executed|Execution)\)$/;
const LAUNCH_CALL = /^\w*(LaunchKernel|KernelLaunch|EnqueueNDRangeKernel)/;

interface Track extends Pick<Span, 'device' | 'deviceName' | 'rank'> {
  lane: string;
  /** Where the ids of its device work count from the start, should no flow say so. */
  scope: string;
}

type Meaning = { kind: SpanKind; role?: SpanRole; details?: Span['details'] };

export interface EventType extends Pick<Track, 'scope'> {
  type: SpanType;
  /** The arguments that give a span its numbers. */
  numberKeys: string[];
  /** It is what one tile did of a launch. */
  isPart: boolean;
  isWaitingStage: boolean;
}

const threadOf = ({ pid, tid }: JsonObject): string => `${textIn(pid)}/${textIn(tid)}`;

/** Whether an argument is one of each span's own numbers, and so no part of its type. */
export const isOwnNumber = (key: string, value: unknown): boolean =>
  typeof value === 'number' || (key === 'id' && isLaunchNumber(textIn(value)));

function patternOf(args: JsonObject, given: Span['details']): SpanType['details'] {
  let details: SpanType['details'] = given && { ...given };
  let count = 0;
  for (const key in args) {
    const value = args[key];
    if (value === null) continue;
    if (++count > MAX_DETAILS) break;
    const text = typeof value === 'object' ? JSON.stringify(value) : (value as string | boolean);
    (details ??= {})[key] = isOwnNumber(key, value) ? null : text;
  }
  return details;
}

export class EventTypes {
  hasLaunchCalls = false;
  hasDeviceWork = false;
  readonly #survey: TraceSurvey;
  readonly #tracks = new Map<string, Track>();
  readonly #meanings = new LRUCache<string, Meaning>({
    maxSize: 2 ** 22,
    sizeCalculation: (_, key) => key.length + 64,
  });

  constructor(survey: TraceSurvey) {
    this.#survey = survey;
  }

  /** What varies among the events of one shape plays no part in it. */
  of(event: JsonObject): EventType {
    const onQueue = this.#survey.isOnQueue(event);
    const stage = onQueue ? STAGE.exec(textIn(event.name)) : null;
    // With stages, each launch has a thread of its own, named by its number and then its queue.
    const track = this.#trackOf(stage ? { ...event, tid: textIn(event.tid).replace(/^[\d.]+\./, '') } : event);
    const { name, tile } = splitTile(textIn(event.name).slice(0, stage && !stage[1] ? stage.index : undefined));
    const args = isObject(event.args) ? event.args : {};
    const isWaitingStage = stage?.[1] !== undefined;
    const onDevice = onQueue || /^(RANK \d+ )?DEVICE/.test(track.device);
    const meaning: Meaning = isWaitingStage
      ? { kind: 'host' }
      : this.#meaningOf(textIn(event.cat), name, onDevice, 'External id' in args);
    const { kind, role } = meaning;
    if (kind !== 'host') this.hasDeviceWork = true;
    else this.hasLaunchCalls ||= LAUNCH_CALL.test(name);

    const details = patternOf(args, meaning.details);
    const { device, deviceName, rank, lane, scope } = track;
    const isPart = tile !== null && details?.id !== undefined;
    const provenance = 'imported';
    return {
      type: { device, deviceName, rank, tile: isPart ? null : tile, kind, role, lane, name, provenance, details },
      numberKeys: details ? Object.keys(details).filter((key) => details[key] === null) : [],
      isPart,
      isWaitingStage,
      scope,
    };
  }

  #trackOf(event: JsonObject): Track {
    return remember(this.#tracks, threadOf(event), () => {
      refuseAbove(this.#tracks.size + 1, importLimits.names, 'processes and threads');
      const survey = this.#survey;
      const [deviceName, rank] = [survey.deviceName(event), survey.rank(event)];
      const lane = survey.threadName(event) ?? `Thread ${textIn(event.tid)}`;
      return {
        // The Intercept Layer files queues under the host's process.
        device: deviceName && survey.linksById(event) ? deviceName : survey.process(event),
        deviceName,
        rank,
        lane,
        scope:
          event.cat === 'gpu_op' ? `${lane.includes(' CL ') ? 'CL_' : ''}Flow_H2D_${rank ?? survey.firstHost}` : '',
      };
    });
  }

  #meaningOf(category: string, name: string, onDevice: boolean, isKineto: boolean): Meaning {
    const key = `${Number(onDevice)}${Number(isKineto)}${category} ${name}`;
    let meaning = this.#meanings.get(key);
    if (meaning) return meaning;
    const isCommand = onDevice || /^(gpu_op|kernel)$/i.test(category);
    const isCopy = /^(gpu_)?mem(cpy|set)$/i.test(category);
    const kind = isCopy ? 'copy' : category === 'cuda_sync' ? 'sync' : isCommand ? kindOfCommand(name) : 'host';
    const role = kind === 'host' ? hostRole(category, name, isKineto) : undefined;
    meaning = { kind, role, details: kind === 'copy' ? copyDetails(name) : undefined };
    this.#meanings.set(key, meaning);
    return meaning;
  }
}
