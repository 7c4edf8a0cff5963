<!-- @component Offers to restore a recording, if the error is that it is in the trash. -->
<script lang="ts">
  import { restoreRecording } from '../../../shared/api/recordings.ts';
  import type { ErrorBody } from '../../../shared/base/errors.ts';
  import { api } from '../../core/api.ts';
  import { session } from '../../core/session.svelte.ts';
  import { orToast } from '../../ui/toasts.svelte.ts';

  const { error, onrestored }: { error?: ErrorBody; onrestored?: (id: string) => unknown } = $props();
  const { trashed } = $derived((error?.details ?? {}) as { trashed?: { id: string; owner: string } });

  async function bringBack(id: string): Promise<void> {
    if (await orToast(api.call(restoreRecording, { id }))) onrestored?.(id);
  }
</script>

{#if trashed && session.mayChange(trashed.owner)}
  <button class="primary" onclick={() => bringBack(trashed.id)}>Restore it</button>
{/if}
