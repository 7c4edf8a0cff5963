<script lang="ts">
  import { connection } from '../connection/connection.svelte.ts';
  import { href } from '../shell/router.svelte.ts';
  import EmptyState from '../ui/EmptyState.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';
</script>

<EmptyState
  title="No GPU to watch"
  message="Kernels still run on the CPU, and recordings still open. To try this page without a GPU, start the server with `--simulate arc`."
>
  <div class="row">
    <a class="button primary" href={href(['kernels'])}>Run a kernel</a>
    <a class="button" href={href(['recordings'])}>Open a recording</a>
  </div>
  <div class="stack">
    {#each connection.deviceList?.problems ?? [] as { source, message, fix }, position (position)}
      <ErrorNotice tone="warning" error={{ message: `${source}: ${message}`, fix }} />
    {/each}
  </div>
</EmptyState>
