<script lang="ts">
  import IconButton from './IconButton.svelte';
  import Prose from './Prose.svelte';
  import { orToast, toasts, type Toast } from './toasts.svelte.ts';

  async function act(toast: Toast): Promise<void> {
    toasts.dismiss(toast);
    await toast.action?.run();
  }
</script>

<section class="stack" aria-label="Notifications" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <div class={['card row', toast.tone === 'danger' && 'failure']}>
      <span class="spacer"><Prose text={toast.message} /></span>
      {#if toast.action}<button onclick={() => orToast(act(toast))}>{toast.action.label}</button>{/if}
      <IconButton icon="close" label="Dismiss" onclick={() => toasts.dismiss(toast)} />
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    right: 16px;
    bottom: 16px;
    z-index: 20;
    max-width: 460px;
  }
  .card {
    padding: 6px 6px 6px 14px;
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }
  .failure {
    border-color: var(--danger);
  }
</style>
