import { ZescopeError } from '../../shared/errors.ts';
import type { App } from '../app.ts';
import type { TimelineSource } from '../timeline/source.ts';

/** Called for every query, so it keeps recordings open. */
export function recordingSource(_app: App, id: string): TimelineSource {
  throw new ZescopeError('not-found', `There is no recording "${id}".`);
}
