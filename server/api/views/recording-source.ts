import type { App } from '../../app/app.ts';
import type { TimelineSource } from '../../storage/source.ts';
import { library } from '../../recordings/library.ts';

/** Called for every query, so it keeps recordings open. */
export function recordingSource(app: App, id: string): TimelineSource {
  return app.get(library).open(id).timeline;
}
