import { LIVE } from '../../../shared/protocol/messages.ts';
import type { App } from '../../app/app.ts';
import { recordingSource } from './recording-source.ts';
import { liveTimeline } from '../../live/live.ts';
import type { TimelineSource } from '../../storage/source.ts';

export function timelineSource(app: App, name: string): TimelineSource {
  return name === LIVE ? app.get(liveTimeline) : recordingSource(app, name);
}
