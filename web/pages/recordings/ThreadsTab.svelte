<script lang="ts">
  import { getRecordedThreads, getThreadOverview } from '../../../shared/api/recordings.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { afterNextPaint } from '../../core/next-frame.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loaded from '../../ui/Loaded.svelte';

  const { id }: { id: string } = $props();
  const code = load(() => import('../../views/threads/ThreadView.svelte'));
  const stored = load((signal) => api.call(getThreadOverview, { id }, { signal }));
  // The table would hold the first picture up, so it comes last.
  const threads = load(async (signal) => {
    if (!stored.value || !code.value) return undefined;
    if (stored.value.overview) await afterNextPaint();
    return api.call(getRecordedThreads, { id }, { signal });
  });
</script>

<ErrorNotice error={threads.error} />
<Loaded task={stored}>
  {#snippet children({ overview })}
    <Loaded task={code}>
      {#snippet children({ default: ThreadView })}
        {#if !threads.error}<ThreadView {...threads.value} overview={overview ?? undefined} />{/if}
      {/snippet}
    </Loaded>
  {/snippet}
</Loaded>
