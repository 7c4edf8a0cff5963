<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    onfiles: (files: File[]) => void;
    accept?: string;
    multiple?: boolean;
    primary?: boolean;
    children: Snippet;
  }
  const { onfiles, accept, multiple, primary, children }: Props = $props();
  let input: HTMLInputElement;

  function onchange(): void {
    const files = [...(input.files ?? [])];
    // So that the same file can be chosen again.
    input.value = '';
    if (files.length > 0) onfiles(files);
  }
</script>

<button type="button" class={{ primary }} onclick={() => input.click()}>{@render children()}</button>
<input type="file" hidden {accept} {multiple} bind:this={input} {onchange} />
