import { LIVE } from '../../../shared/protocol/messages.ts';
import type { App } from '../../app/app.ts';
import { liveTimeline } from '../../live/live.ts';
import { library } from '../../recordings/library.ts';
import type { TimelineSource } from '../../storage/source.ts';
import { takingTurns } from '../../system/turns.ts';

/** Undefined while a recording's file is being checked. */
export function readySource(app: App, name: string): TimelineSource | undefined {
  return name === LIVE ? app.get(liveTimeline) : app.get(library).open(name)?.timeline;
}

export async function timelineSource(app: App, name: string): Promise<TimelineSource> {
  return name === LIVE ? app.get(liveTimeline) : app.get(library).read(name, ({ timeline }) => timeline);
}

/** For many reads of one source, between which viewers are served. A recording may be closed meanwhile, and opened anew. */
export function inTurns(app: App, name: string): <Result>(read: (source: TimelineSource) => Result) => Promise<Result> {
  const giveWay = takingTurns();
  return async (read) => {
    await giveWay();
    return read(await timelineSource(app, name));
  };
}
