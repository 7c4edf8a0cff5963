<script lang="ts">
  import type { ErrorBody } from '../../shared/errors.ts';
  import EmptyState from '../ui/EmptyState.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';

  const { error }: { error?: ErrorBody } = $props();
  let entered = $state('');

  function signIn(event: SubmitEvent): void {
    event.preventDefault();
    const inUrl = /[?&]token=([^&#]+)/.exec(entered)?.[1];
    location.assign(`./?token=${inUrl ?? encodeURIComponent(entered.trim())}${location.hash}`);
  }
</script>

{#if error?.kind === 'denied'}
  <EmptyState title="The server refused this page"><ErrorNotice {error} /></EmptyState>
{:else}
  <EmptyState
    title="This server needs its token"
    message="Open the URL that `zescope serve` printed when it started, or paste that URL or its token here. If you already did, that token is not this server’s."
  >
    <form class="row" onsubmit={signIn}>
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
  </EmptyState>
{/if}
