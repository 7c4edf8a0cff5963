import { deleteRecording, downloadRecording, restoreRecording } from '../../shared/api/recordings.ts';
import { messageOf } from '../../shared/errors.ts';
import { api } from '../connection/api.ts';
import { download } from '../ui/files.ts';
import { toasts } from '../ui/toasts.svelte.ts';

/** For actions that have no place of their own to show a failure. Gives undefined if there was one. */
export async function orToast<Result>(work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    toasts.show(messageOf(error), { tone: 'danger' });
    return undefined;
  }
}

export async function deleteWithUndo(id: string, name: string): Promise<boolean> {
  if (!(await orToast(api.call(deleteRecording, { id })))) return false;
  toasts.show(`Deleted ${name}.`, {
    action: { label: 'Undo', run: () => orToast(api.call(restoreRecording, { id })) },
  });
  return true;
}

export function downloadFile(id: string): void {
  download(api.url(downloadRecording, { id }));
}
