<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Icon from './Icon.svelte';
  import type { IconName } from './icons.ts';

  interface Props extends HTMLButtonAttributes {
    icon: IconName;
    label: string;
    /** Why it cannot be used, which disables it. */
    refusal?: string;
  }
  const { icon, label, refusal, ...attributes }: Props = $props();
</script>

<button
  type="button"
  class="quiet"
  aria-label={label}
  title={refusal ?? label}
  disabled={Boolean(refusal)}
  {...attributes}
>
  <Icon name={icon} />
</button>
