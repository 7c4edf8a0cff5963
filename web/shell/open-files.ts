import { session } from '../core/session.svelte.ts';
import { toasts } from '../ui/toasts.svelte.ts';
import { destinationOf } from './destination.ts';
import { href, router } from '../core/router.svelte.ts';

/** Goes to the page that suits some files, and opens them there. */
export async function openFiles(files: File[]): Promise<void> {
  const destination = await destinationOf(files, router.path[0]);
  const refusal = destination === 'recordings' && session.whyNot('add recordings');
  if (refusal) return toasts.show(refusal);
  if (router.path[0] !== destination) router.go(href([destination]));
  if (destination === 'kernels') await (await import('../pages/kernels/actions.ts')).upload(files);
  else await (await import('../pages/recordings/uploads.svelte.ts')).uploads.add(files);
}
