<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { getRecordedRun, getRecordedThreads } from '../../shared/api/recordings.ts';
  import { api } from '../connection/api.ts';
  import { load } from '../connection/task.svelte.ts';
  import ThreadView from '../threads/ThreadView.svelte';
  import Loaded from './Loaded.svelte';

  const { id, isRun }: { id: string; isRun: boolean } = $props();
  const threads = load(async (signal): Promise<ComponentProps<typeof ThreadView>> => {
    if (!isRun) return { table: await api.call(getRecordedThreads, { id }, { signal }) };
    const { tables, context, findings } = (await api.call(getRecordedRun, { id }, { signal })).result;
    return { table: tables[0], context, findings };
  });
</script>

<Loaded task={threads}>
  {#snippet children(shown)}<ThreadView {...shown} />{/snippet}
</Loaded>
