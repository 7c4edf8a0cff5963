import { getRecording, getThreadOverview } from '../../../shared/api/recordings.ts';
import { api } from '../../core/api.ts';
import { COMPARE } from '../../core/links.ts';

/** Asks at once for all that a recording's first picture may need, which its views would ask for one after another. */
export function prefetchRecording(id: string | undefined): void {
  if (id === undefined || id === COMPARE) return;
  api.prefetch(getRecording, { id });
  api.prefetch(getThreadOverview, { id });
  // The views that need these report a failure.
  import('./RecordingPage.svelte').catch(() => {});
  import('../../views/threads/ThreadView.svelte').catch(() => {});
}
