<script lang="ts">
  import type { ErrorBody } from '../../shared/base/errors.ts';
  import { Task } from '../core/task.svelte.ts';
  import { signIn } from '../core/session.svelte.ts';
  import EmptyState from '../ui/EmptyState.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';

  const { error }: { error?: ErrorBody } = $props();
  let entered = $state('');

  const signingIn = new Task<void>();

  /** What is pasted may be a token, the URL that the server printed, or an invitation. */
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    const inUrl = /(?:[?&]token=|#\/join\/)([^&#?]+)/.exec(entered.trim())?.[1];
    void signingIn.run(async () => signIn(inUrl ? decodeURIComponent(inUrl) : entered.trim()));
  }
</script>

{#if error?.kind === 'denied'}
  <EmptyState title="The server refused this page"><ErrorNotice {error} /></EmptyState>
{:else}
  <EmptyState
    title="This server needs its token"
    message="Open the URL that `zescope serve` printed when it started, or paste that URL or its token here. On someone else’s server, ask them for an invitation."
  >
    <form class="row" onsubmit={submit}>
      <input
        type="password"
        aria-label="Token or URL"
        placeholder="Token or URL"
        size="40"
        autocomplete="off"
        required
        bind:value={entered}
      />
      <button class="primary">Sign in</button>
    </form>
    <ErrorNotice error={signingIn.error} />
  </EmptyState>
{/if}
