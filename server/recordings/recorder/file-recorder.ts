// A recording under way, in this process or on a server, behind one interface.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../../shared/protocol/endpoint.ts';
import {
  attendRecording,
  downloadRecording,
  getRecording,
  startRecording,
  stopRecording,
  type RecordRequest,
} from '../../../shared/api/recordings.ts';
import { addLaunches, addModule } from '../../../shared/api/tracing.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import type { App } from '../../app/app.ts';
import { OWNER } from '../../app/users.ts';
import { closeRecording, recordLive, type ProgramEnd } from './live-recording.ts';
import { RecordingFile } from '../file/recording-file.ts';
import type { KeepModule } from '../../tracing/binaries.ts';
import type { SendLaunches } from '../../tracing/follower.ts';
import { download, type FileApi } from '../../app/file-api.ts';

const POLL_MS = 250;
const HEARTBEAT_MS = 5000;

export type NamedRequest = RecordRequest & { name: string };

/** Each promise gives the message of a failure, if there was one. */
export interface Recorder {
  ended: Promise<string | undefined>;
  /** Leaves the finished recording in the output file. */
  finish: (end?: ProgramEnd) => Promise<string | undefined>;
  send: SendLaunches;
  /** It stops the recording first. */
  keep: KeepModule;
}

export async function recordHere(app: App, output: string, request: NamedRequest): Promise<Recorder> {
  const recording = await recordLive(app, output, { ...request, owner: OWNER.name });
  return {
    ended: recording.ended.then((failure) => failure?.message),
    send: async (batch) => ({ recording: await recording.addLaunches(batch) }),
    async keep(module) {
      await recording.stop();
      RecordingFile.use(output, (file) => file.addModule(module), { writable: true });
    },
    async finish(end) {
      const failure = await recording.stop();
      if (end) closeRecording(output, end);
      return failure?.message;
    },
  };
}

async function endOnServer(api: Api, id: string): Promise<string | undefined> {
  for (;;) {
    const { state, warnings } = await api.call(getRecording, { id });
    if (state === 'complete') return undefined;
    if (state !== 'recording') return warnings.at(-1) ?? 'The recording was interrupted.';
    await sleep(POLL_MS);
  }
}

export async function recordOnServer(api: FileApi, output: string, request: NamedRequest): Promise<Recorder> {
  const { id } = await api.call(startRecording, { ...request, attended: true });
  // One that fails is made up for by the next.
  const heartbeat = setInterval(() => void api.call(attendRecording, { id }).catch(() => {}), HEARTBEAT_MS).unref();
  const ended = endOnServer(api, id).catch(messageOf);
  return {
    ended,
    send: (batch) => api.call(addLaunches, { id, ...batch }),
    keep: async (module) => void (await api.call(addModule, { id, ...module })),
    async finish(end) {
      clearInterval(heartbeat);
      await api.call(stopRecording, { id, ...end });
      // With no signal: this is how Ctrl-C keeps the recording.
      await download({ api }, downloadRecording, { id }, output, { keepOld: true, ownerOnly: true });
      return ended;
    },
  };
}
