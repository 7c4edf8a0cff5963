import type { App } from '../app.ts';
import type { TimelineSource } from '../timeline/source.ts';
import { library } from './library.ts';

/** Called for every query, so it keeps recordings open. */
export function recordingSource(app: App, id: string): TimelineSource {
  return app.get(library).open(id).timeline;
}
