<script lang="ts">
  import type { Component } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { ZescopeError, errorBody } from '../../shared/base/errors.ts';
  import { connection } from '../core/connection.svelte.ts';
  import Join from '../pages/team/Join.svelte';
  import EmptyState from '../ui/EmptyState.svelte';
  import ErrorNotice from '../ui/ErrorNotice.svelte';
  import Loading from '../ui/Loading.svelte';
  import Toasts from '../ui/Toasts.svelte';
  import { runCommandForKey } from '../core/commands.svelte.ts';
  import Denied from './Denied.svelte';
  import FileDrop from './FileDrop.svelte';
  import Header from './Header.svelte';
  import { pages } from './pages.ts';
  import { href, router } from '../core/router.svelte.ts';
  import { load } from '../core/task.svelte.ts';

  const page = $derived(pages.find(({ id }) => id === router.path[0]));
  // Not `{#await}`, which starts afresh, and so builds the page again, whenever an effect changes the address.
  const components = new SvelteMap<string, Component>();
  const Content = $derived(page && components.get(page.id));
  const loading = load(async () => {
    // A browser remembers that a module failed to load, so a new page waits for the server.
    if (page && !Content && connection.state !== 'disconnected') components.set(page.id, (await page.load()).default);
  });
</script>

<svelte:window onkeydown={runCommandForKey} />
<svelte:head><title>{page ? `${page.title} · ` : ''}zescope</title></svelte:head>

{#snippet failed(error: unknown)}
  <EmptyState title="This view could not be shown">
    <ErrorNotice error={errorBody(error)} />
    <button onclick={() => location.reload()}>Reload</button>
  </EmptyState>
{/snippet}

<div class="app">
  <Header current={page} />
  <main>
    <h1 class="visually-hidden">{page?.title ?? 'zescope'}</h1>
    {#if connection.state === 'disconnected' || connection.stalled}
      <p class="notice warning" role="alert">
        <strong>The server is not answering.</strong>
        What you see may be out of date. The page keeps trying, and will pick up where it was.
        <span class="muted">{connection.error?.message}</span>
      </p>
    {/if}
    {#if router.address.tooNew}
      <p class="notice warning" role="alert">This link is from a newer zescope, so its view settings were left out.</p>
    {/if}
    {#if router.path[0] === 'join'}
      <Join secret={router.path[1] ?? ''} />
    {:else if connection.state === 'denied'}
      <Denied error={connection.error} />
    {:else if !page}
      <EmptyState title="There is no such page">
        <a class="button primary" href={href(['live'])}>Go to Live</a>
      </EmptyState>
    {:else if !Content && connection.state === 'disconnected'}
      <Loading message="Waiting for the server" />
    {:else if !connection.deviceList}
      <Loading message="Looking for devices" />
    {:else if Content}
      {#key Content}
        <svelte:boundary {failed} onerror={(error) => reportError(error)}><Content /></svelte:boundary>
      {/key}
    {:else if loading.error}
      {@render failed(ZescopeError.from(loading.error))}
    {:else}
      <Loading />
    {/if}
  </main>
  <Toasts />
  <FileDrop />
</div>

<style>
  .app,
  main {
    display: flex;
    flex-direction: column;
  }
  .app {
    height: 100%;
  }
  main {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
  }
</style>
