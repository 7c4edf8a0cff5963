// What the toolbar, the keys and the start page do.
import { listExamples, type Example } from '../../../shared/api/kernels.ts';
import { getRecordedRun } from '../../../shared/api/recordings.ts';
import { messageOf } from '../../../shared/base/errors.ts';
import { api } from '../../core/api.ts';
import { devices } from '../../core/state.ts';
import { href, router } from '../../core/router.svelte.ts';
import { session } from '../../core/session.svelte.ts';
import { download } from '../../ui/files.ts';
import { toasts } from '../../ui/toasts.svelte.ts';
import { launchFileText, titleOf, type Content, type DataFiles } from './draft/content.ts';
import { applyUploads } from './draft/uploads.ts';
import { lab } from './lab.svelte.ts';

/** Puts another launch in the editor, and offers the way back to the one that was there. */
function replaceDraft(content: Content, data?: DataFiles, run?: string): void {
  const { draft } = lab;
  const before = { content: draft.snapshot(), data: draft.data };
  if (!draft.isEmpty && !draft.run) {
    const action = { label: 'Go back to it', run: () => openDraft(before.content, before.data) };
    toasts.show(`${titleOf(before.content)} is kept under Open.`, { action });
  }
  lab.reset();
  draft.open(content, data, run);
}

export function openDraft(content: Content, data?: DataFiles): void {
  replaceDraft(content, data);
  router.go(href(['kernels']));
}

/** Shows a stored run, ready to run again. Edits made since that run, as before a reload, stay in the editor. */
export async function openRun(id: string): Promise<void> {
  const { draft, run } = lab;
  const stored = await lab.opening.run((signal) => api.call(getRecordedRun, { id }, { signal }));
  if (!stored) return;
  const { data, ...content } = stored.launch;
  if (draft.run === id) draft.data = { ...data, ...draft.data };
  else replaceDraft(content, data, id);
  run.value = { ...stored.result, recording: id };
  if (devices().some(({ uuid }) => uuid === stored.result.device.uuid)) lab.settings.device = stored.result.device.uuid;
}

export async function runDraft(): Promise<void> {
  if (session.isViewer) return;
  const result = await lab.start();
  if (!result || router.path[0] !== 'kernels') return;
  const { tab } = router.address.fields;
  router.go(href(['kernels'], { run: result.recording, tab: tab === 'sweep' ? undefined : tab }));
}

export async function runExample({ title, launch: { data, ...content } }: Example): Promise<void> {
  openDraft({ title, ...content }, data);
  await runDraft();
}

export async function runExampleById(id: string): Promise<void> {
  const { examples } = await api.call(listExamples, {});
  await runExample(examples.find((example) => example.id === id)!);
}

export async function upload(files: File[]): Promise<void> {
  try {
    const { content, data, replaces } = await applyUploads(files, lab.draft.snapshot(), lab.draft.data);
    if (replaces) openDraft(content, data);
    else lab.draft.open(content, data, lab.draft.run);
  } catch (error) {
    toasts.show(messageOf(error), { tone: 'danger' });
  }
}

export function saveLaunchFile(): void {
  const { data: _, ...content } = lab.launch;
  download(new Blob([launchFileText(content)], { type: 'application/json' }), `${content.kernel ?? 'launch'}.json`);
}
