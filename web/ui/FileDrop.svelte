<!-- @component Takes files that are dropped anywhere on the page while it is shown. -->
<script lang="ts">
  const { message, onfiles }: { message: string; onfiles: (files: File[]) => void } = $props();
  let dragging = $state(false);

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
    onfiles([...event.dataTransfer!.files]);
  }
</script>

<svelte:window
  ondragovercapture={over}
  ondropcapture={drop}
  ondragleave={(event) => (dragging &&= event.relatedTarget !== null)}
/>

{#if dragging}<div>{message}</div>{/if}

<style>
  div {
    position: fixed;
    inset: 48px 8px 8px;
    z-index: 30;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--accent-soft) 92%, transparent);
    font-size: 16px;
    pointer-events: none;
  }
</style>
