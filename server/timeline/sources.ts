import { LIVE } from '../../shared/protocol/messages.ts';
import type { App } from '../app.ts';
import { recordingSource } from '../recordings/source.ts';
import { liveTimeline } from './live.ts';
import type { TimelineSource } from './source.ts';

export function timelineSource(app: App, name: string): TimelineSource {
  return name === LIVE ? app.get(liveTimeline) : recordingSource(app, name);
}
