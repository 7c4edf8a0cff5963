<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    open: boolean;
    title: string;
    width?: number;
    onclose?: () => void;
    children: Snippet;
    /** Buttons for the bottom edge. */
    actions?: Snippet;
  }
  let { open = $bindable(), title, width = 520, onclose, children, actions }: Props = $props();

  function close(): void {
    open = false;
    onclose?.();
  }

  /** A browser sends `close` a frame after Esc. Keys that came in between would go to a dialog that is not there. */
  function onDismissed({ target, currentTarget }: Event): void {
    if (target === currentTarget && (target as HTMLElement).isConnected) close();
  }

  function showModal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    dialog.querySelector<HTMLElement>('input, textarea, select')?.focus();
    return () => opener?.focus();
  }
</script>

{#if open}
  <dialog
    aria-label={title}
    style:width="{width}px"
    {@attach showModal}
    oncancel={onDismissed}
    onclose={onDismissed}
    onpointerdown={(event) => event.target === event.currentTarget && close()}
  >
    <div class="title row">
      <h2 class="spacer">{title}</h2>
      <IconButton icon="close" label="Close" onclick={close} />
    </div>
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it may scroll) -->
    <div class="body stack" tabindex="0">{@render children()}</div>
    {#if actions}<div class="actions row">{@render actions()}</div>{/if}
  </dialog>
{/if}

<style>
  dialog {
    max-width: 94vw;
    max-height: 86vh;
    margin-top: 8vh;
    padding: 0;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--surface);
    color: var(--text);
    font-weight: normal;
    text-align: left;
    white-space: normal;
    box-shadow: var(--shadow);
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: #0b0e1366;
  }
  .title {
    padding: 10px 10px 6px 16px;
  }
  .body {
    padding: 4px 16px 16px;
    overflow: auto;
  }
  .body > :global(*) {
    flex-shrink: 0;
  }
  .actions {
    justify-content: end;
    padding: 10px 16px;
    border-top: 1px solid var(--border);
  }
</style>
