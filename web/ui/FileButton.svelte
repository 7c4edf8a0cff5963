<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    onfiles: (files: File[]) => void;
    multiple?: boolean;
    primary?: boolean;
    /** Why it is disabled. */
    refusal?: string;
    children: Snippet;
  }
  const { onfiles, multiple, primary, refusal, children }: Props = $props();
  let input: HTMLInputElement;

  function onchange(): void {
    const files = [...(input.files ?? [])];
    // So that the same file can be chosen again.
    input.value = '';
    if (files.length > 0) onfiles(files);
  }
</script>

<button
  type="button"
  class={{ primary }}
  disabled={refusal !== undefined}
  title={refusal}
  onclick={() => input.click()}
>
  {@render children()}
</button>
<input type="file" hidden {multiple} bind:this={input} {onchange} />
