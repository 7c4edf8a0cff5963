<!-- @component Greets a newcomer, until they dismiss it in this browser. -->
<script lang="ts">
  import IconButton from '../../ui/IconButton.svelte';
  import FirstSteps from './FirstSteps.svelte';

  const { simulated }: { simulated: boolean } = $props();

  const STORAGE_KEY = 'zescope.welcomed';
  let dismissed = $state(localStorage.getItem(STORAGE_KEY) !== null);

  function dismiss(): void {
    localStorage.setItem(STORAGE_KEY, 'yes');
    dismissed = true;
  }
</script>

{#if !dismissed}
  <section class="notice accent row" aria-label="Welcome">
    <p class="spacer">
      <strong>{simulated ? 'This GPU is simulated, and so are its numbers.' : 'Welcome to zescope.'}</strong>
      Drag over the tracks for statistics, zoom with <kbd>W</kbd> and <kbd>S</kbd>, or press <kbd>?</kbd> for more.
    </p>
    <FirstSteps />
    <IconButton icon="close" label="Dismiss the welcome" onclick={dismiss} />
  </section>
{/if}

<style>
  section {
    padding: 4px 8px 4px 9px;
  }
</style>
