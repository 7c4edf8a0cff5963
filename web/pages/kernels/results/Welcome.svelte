<script lang="ts">
  import { devices } from '../../../core/state.ts';
  import { session } from '../../../core/session.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import Examples from '../Examples.svelte';
  import { lab } from '../lab.svelte.ts';
</script>

<div class="stack">
  <h2>See what every hardware thread of a kernel did</h2>
  <p class="muted">
    {#if lab.draft.isEmpty}
      Paste, drop or upload OpenCL C as it is. zescope adds the timing probes, builds the form from the signature, and
      says what is slow.
    {:else if session.isViewer}
      {session.whyNot('run this kernel')}
    {:else}
      Check the launch on the left, then press Run or <kbd>Ctrl+Enter</kbd>.
    {/if}
  </p>
  {#if !lab.device}
    {#each devices() as { uuid, unavailable } (uuid)}<ErrorNotice error={unavailable.kernels} tone="warning" />{/each}
  {/if}
  <h3 class="eyebrow">Or start from an example</h3>
  <Examples />
</div>

<style>
  div {
    width: 100%;
    max-width: 700px;
    margin: auto;
    padding: 24px;
  }
  h2 {
    font-size: 18px;
  }
  h3 {
    margin-top: 12px;
  }
</style>
