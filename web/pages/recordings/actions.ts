import { deleteRecording, downloadRecording, restoreRecording } from '../../../shared/api/recordings.ts';
import { api } from '../../core/api.ts';
import { download } from '../../ui/files.ts';
import { orToast, toasts } from '../../ui/toasts.svelte.ts';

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
