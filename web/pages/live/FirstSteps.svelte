<!-- @component What a newcomer can try in one click, with or without a GPU. -->
<script lang="ts">
  import { SAMPLES, labHref } from '../../core/links.ts';
  import { session } from '../../core/session.svelte.ts';
  import Icon from '../../ui/Icon.svelte';
  import { orToast } from '../../ui/toasts.svelte.ts';

  const EXAMPLE = 'gemm';

  // The lab is no part of the first load.
  const runExample = async (): Promise<void> => (await import('../kernels/actions.ts')).runExampleById(EXAMPLE);
</script>

<a class="button primary" href={labHref(SAMPLES.run)}>See a real H100 run</a>
{#if !session.isViewer}
  <button onclick={() => orToast(runExample())}><Icon name="play" size={13} />Run an example kernel</button>
{/if}
