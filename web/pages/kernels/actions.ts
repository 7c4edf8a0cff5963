// What the toolbar, the keys and the start page do.
import { listExamples, type Example } from '../../../shared/api/kernels.ts';
import { getRecordedRun } from '../../../shared/api/recordings.ts';
import type { RunResult } from '../../../shared/kernels/result.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import type { Fix } from '../../../shared/verdict/evidence.ts';
import { encodeField, formatAddress } from '../../core/address.ts';
import { api } from '../../core/api.ts';
import { devices } from '../../core/state.ts';
import { href, router } from '../../core/router.svelte.ts';
import { session } from '../../core/session.svelte.ts';
import { download } from '../../ui/files.ts';
import { toasts } from '../../ui/toasts.svelte.ts';
import { launchFileText, titleOf } from './draft/content.ts';
import type { DraftParts } from './draft/draft.svelte.ts';
import { applyUploads } from './draft/uploads.ts';
import { lab } from './lab.svelte.ts';

/** Puts another launch in the editor, and offers the way back to the one that was there. */
function replaceDraft(next: DraftParts): void {
  const { draft } = lab;
  const before = { content: draft.snapshot(), data: draft.data, otherForms: draft.otherForms };
  if (!draft.isEmpty && !lab.isRunCurrent) {
    const action = { label: 'Go back to it', run: () => openDraft(before) };
    toasts.show(`${titleOf(before.content)} is kept under Open${draft.run ? ', with your edits' : ''}.`, { action });
  }
  lab.reset();
  draft.open(next);
}

export function openDraft(next: DraftParts): void {
  replaceDraft(next);
  router.go(href(['kernels']));
}

/** Shows a stored run, ready to run again. Edits made since that run, as before a reload, stay in the editor. */
export async function openRun(id: string): Promise<void> {
  const { draft } = lab;
  const stored = await lab.opening.run((signal) => api.call(getRecordedRun, { id }, { signal }));
  if (!stored) return;
  const { data, ...content } = stored.launch;
  if (draft.run === id) draft.data = { ...data, ...draft.data };
  else {
    replaceDraft({ content, data, run: id });
    const { uuid } = stored.result.device;
    if (uuid !== lab.device?.uuid && devices().some((device) => device.uuid === uuid)) lab.chooseDevice(uuid);
  }
  lab.show({ ...stored.result, recording: id });
}

export async function runDraft(): Promise<void> {
  if (!session.isViewer) await lab.start(putInAddress);
}

/** Takes up the run and the sweep that were going on before a reload. */
export async function resumeJobs(): Promise<void> {
  await lab.resume(putInAddress);
}

/** The verdict's arrival leaves the view as the user has set it since the first picture. */
function putInAddress({ recording }: RunResult, isFirst: boolean): void {
  if (router.path[0] !== 'kernels') return;
  const { tab } = router.address.fields;
  if (isFirst) router.go(href(['kernels'], { run: recording, tab: tab === 'sweep' ? undefined : tab }));
  else
    router.go(
      formatAddress({
        path: ['kernels'],
        fields: { ...router.address.fields, ...(recording && { run: encodeField(recording) }) },
      }),
      { replace: true },
    );
}

/** Changes the draft as a finding's fix says, and runs it. */
export async function applyFix({ title, launch: { files, defines, options, global, local } }: Fix): Promise<void> {
  const { draft } = lab;
  const { time, figures } = lab.run.value!;
  const [id, before] = [draft.id, draft.snapshot()];
  const changes = {
    ...(files && { files: { ...before.files, ...files } }),
    ...(defines && { defines: { ...before.defines, ...defines } }),
    ...(options !== undefined && { options }),
    ...(global && { global: global.join() }),
    ...(local && { local: local.join() }),
  };
  Object.assign(draft.content, changes);
  const undo = (): void => {
    const fields = Object.keys(changes) as (keyof typeof changes)[];
    if (draft.id === id) Object.assign(draft.content, Object.fromEntries(fields.map((name) => [name, before[name]])));
  };
  toasts.show(`${title}.`, { action: { label: 'Undo', run: undo } });
  await lab.start(putInAddress, { title, medianNs: time.medianNs, modelledNs: figures?.modelledNs });
}

export async function runExample({ title, launch: { data, ...content } }: Example): Promise<void> {
  openDraft({ content: { title, ...content }, data });
  await runDraft();
}

export async function runExampleById(id: string): Promise<void> {
  const { examples } = await api.call(listExamples, {});
  await runExample(examples.find((example) => example.id === id)!);
}

export async function upload(files: File[]): Promise<void> {
  try {
    const { content, data, replaces } = await applyUploads(files, lab.draft.snapshot(), lab.draft.data);
    if (replaces) openDraft({ content, data });
    else lab.draft.open({ content, data, run: lab.draft.run, otherForms: lab.draft.otherForms });
  } catch (error) {
    toasts.show(messageOf(error), { tone: 'danger' });
  }
}

export function saveLaunchFile(): void {
  const { data: _, ...content } = lab.launch;
  download(new Blob([launchFileText(content)], { type: 'application/json' }), `${content.kernel ?? 'launch'}.json`);
}
