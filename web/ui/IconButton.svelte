<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';
  import type { IconName } from './icons.ts';

  const { icon, label, ...attributes }: { icon: IconName; label: string } & HTMLButtonAttributes = $props();
</script>

<button type="button" class="quiet" aria-label={label} title={label} {...attributes}><Icon name={icon} /></button>
