import type { App } from '../app/app.ts';
import { library } from './library.ts';

/** What a server does unasked when it starts. */
export function startRecordings(app: App): Promise<void> {
  app.get(library).tidy();
  return Promise.resolve();
}
