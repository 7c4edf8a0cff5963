<!-- @component A reading, or why there is none. -->
<script lang="ts" generics="Type">
  import type { Reading } from '../../../shared/model/reading.ts';
  import MissingValue from '../../ui/MissingValue.svelte';

  interface Props {
    reading: Reading<Type>;
    format?: (value: Type) => string;
    /** Spells the reason out. */
    full?: boolean;
  }
  const { reading, format = String, full = false }: Props = $props();
</script>

{#if reading.missing}<MissingValue missing={reading.missing} {full} />{:else}{format(reading.value)}{/if}
