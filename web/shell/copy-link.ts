import * as z from 'zod';
import { keepRecording } from '../../shared/api/recordings.ts';
import { decodeField } from '../core/address.ts';
import { api } from '../core/api.ts';
import { router } from '../core/router.svelte.ts';
import { copyText } from '../ui/files.ts';
import { orToast } from '../ui/toasts.svelte.ts';

/** A run that has just been made may be pruned, unless it is kept. Every other view keeps what it opens. */
export async function copyLink(): Promise<void> {
  const id = decodeField(z.string().optional(), router.address.fields.run);
  await copyText(router.link, 'Copied a link to this view.');
  if (id !== undefined) await orToast(api.call(keepRecording, { id }));
}
