import { deleteRecording, downloadRecording, restoreRecording } from '../../../shared/api/recordings.ts';
import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
import { api } from '../../core/api.ts';
import { withCookieKey } from '../../core/cookie-key.ts';
import { session } from '../../core/session.svelte.ts';
import { download } from '../../ui/files.ts';
import { orToast, toasts } from '../../ui/toasts.svelte.ts';

/** Why this user cannot annotate a recording, if they cannot. */
export function whyNotAnnotate({ sample, state }: RecordingInfo): string | undefined {
  if (sample) return 'A sample cannot be changed. Download it and add the copy.';
  return state === 'recording' ? 'Stop the recording first.' : session.whyNot('change recordings');
}

/** The same for renaming and deleting it. */
export function whyNotChange(info: RecordingInfo): string | undefined {
  const ownership = session.mayChange(info.owner) ? undefined : `Only ${info.owner} or an admin can change it.`;
  return whyNotAnnotate(info) ?? ownership;
}

export const restore = (id: string): Promise<unknown> => orToast(api.call(restoreRecording, { id }));

export async function deleteWithUndo(id: string, name: string): Promise<boolean> {
  if (!(await orToast(api.call(deleteRecording, { id })))) return false;
  toasts.show(`Moved ${name} to the trash.`, { action: { label: 'Undo', run: () => restore(id) } });
  return true;
}

export function downloadFile(id: string): void {
  download(withCookieKey(api.url(downloadRecording, { id })));
}
