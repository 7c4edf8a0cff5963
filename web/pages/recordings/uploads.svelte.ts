import { followJob, type Job } from '../../../shared/api/jobs.ts';
import { uploadRecording } from '../../../shared/api/recordings.ts';
import { COOKIE_KEY } from '../../../shared/api/team.ts';
import { ZescopeError, type ErrorBody } from '../../../shared/base/errors.ts';
import { recordingLimits } from '../../../shared/base/limits.ts';
import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
import { formatBytes } from '../../../shared/base/units.ts';
import { api } from '../../core/api.ts';
import { cookieKey } from '../../core/cookie-key.ts';
import { Task } from '../../core/task.svelte.ts';
import { router } from '../../core/router.svelte.ts';
import { toasts } from '../../ui/toasts.svelte.ts';
import { recordingHref } from '../../core/links.ts';

export interface Upload {
  name: string;
  task: Task<RecordingInfo>;
}

/** `fetch` does not tell how much it has sent. */
function send(file: File, signal: AbortSignal, onFraction: (fraction: number) => void): Promise<Job<RecordingInfo>> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', api.url(uploadRecording, { name: file.name.slice(0, recordingLimits.nameCharacters) }));
    request.setRequestHeader(COOKIE_KEY, cookieKey());
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onFraction(loaded / total);
    request.onloadend = () => {
      const body = request.response as (Job<RecordingInfo> & { error?: ErrorBody }) | null;
      if (body && request.status === 200) resolve(body);
      else
        reject(
          body?.error ? ZescopeError.from(body.error) : new ZescopeError('environment', 'The file could not be sent.'),
        );
    };
    signal.addEventListener('abort', () => request.abort());
    request.send(file);
  });
}

function importFile(file: File, task: Task<RecordingInfo>): Promise<RecordingInfo | undefined> {
  return task.run(async (signal) => {
    if (file.size > recordingLimits.importBytes) {
      throw new ZescopeError(
        'limit',
        `It has ${formatBytes(file.size)}, and the limit is ${formatBytes(recordingLimits.importBytes)}.`,
      );
    }
    const job = await send(file, signal, (fraction) => (task.progress = { message: 'Sending', fraction }));
    return followJob(api, job, { signal, onProgress: (progress) => (task.progress = progress) });
  });
}

/** Files on their way into the library. They go on while the user is on another page. */
class Uploads {
  shown = $state.raw<Upload[]>([]);

  /** One at a time. A lone file opens when it is done, unless the user has moved on. */
  async add(files: File[]): Promise<void> {
    const page = router.path;
    for (const file of files) {
      const upload = { name: file.name, task: new Task<RecordingInfo>() };
      this.shown = [...this.shown, upload];
      const info = await importFile(file, upload.task);
      if (!upload.task.error) this.dismiss(upload);
      if (!info) continue;
      const open = (): void => router.go(recordingHref(info.id));
      if (files.length === 1 && router.path === page) open();
      else toasts.show(`Added ${info.name}.`, { action: { label: 'Open', run: open } });
    }
  }

  dismiss(upload: Upload): void {
    upload.task.cancel();
    this.shown = this.shown.filter((other) => other !== upload);
  }
}

export const uploads = new Uploads();
