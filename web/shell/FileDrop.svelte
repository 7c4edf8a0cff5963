<!-- @component Takes files that are dropped anywhere, at any time: a browser would leave the page for them. -->
<script lang="ts">
  import { connection } from '../core/connection.svelte.ts';
  import { session } from '../core/session.svelte.ts';
  import { orToast, toasts } from '../ui/toasts.svelte.ts';

  const REFUSALS: Partial<Record<typeof connection.state, string>> = {
    denied: 'Sign in before you open a file.',
    disconnected: 'A file cannot be opened until the server answers.',
  };

  let dragging = $state(false);
  const refusal = $derived(REFUSALS[connection.state]);

  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

  function over(event: DragEvent): void {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dragging = true;
  }

  function drop(event: DragEvent): void {
    dragging = false;
    if (!hasFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    if (refusal) return toasts.show(refusal);
    const files = [...event.dataTransfer!.files];
    void orToast(import('./open-files.ts').then(({ openFiles }) => openFiles(files)));
  }
</script>

<svelte:window
  ondragovercapture={over}
  ondropcapture={drop}
  ondragleave={(event) => (dragging &&= event.relatedTarget !== null)}
/>

{#if dragging && refusal}
  <div class="stack"><strong>{refusal}</strong></div>
{:else if dragging}
  <div class="stack">
    <strong>Drop to open</strong>
    <p>A kernel: OpenCL C, headers, .npy or .bin data, or a launch file</p>
    <p>
      {session.whyNot('add recordings') ??
        'A recording: zescope’s, unitrace’s, xpu-smi’s, nvidia-smi’s or intel_gpu_top’s, a Chrome trace or a thread table'}
    </p>
  </div>
{/if}

<style>
  div {
    position: fixed;
    inset: 48px 8px 8px;
    z-index: 30;
    align-items: center;
    justify-content: center;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--accent-soft) 96%, transparent);
    pointer-events: none;
  }
  strong {
    font-size: 18px;
  }
</style>
