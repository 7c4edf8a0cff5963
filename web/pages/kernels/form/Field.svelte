<!-- @component A row of the launch form. It shows the last run's error if that names this field. -->
<script lang="ts">
  import { lab } from '../lab.svelte.ts';

  interface Props {
    label: string;
    /** Its name in a launch, such as `local` or `args.n`. */
    field: string;
    value: string;
    note?: string;
    /** It takes the note's room too. */
    wide?: boolean;
    placeholder?: string;
    /** Values to offer while typing. */
    offers?: string[];
  }
  let { label, field, value = $bindable(), note, wide = false, placeholder, offers = [] }: Props = $props();
  const id = $props.id();
  const error = $derived(lab.problem.field === field ? lab.run.error : undefined);
</script>

<label for={id} class="truncate" title={label}>{label}</label>
<input
  {id}
  class={['mono', { wide }]}
  list={offers.length > 0 ? `${id}-offers` : undefined}
  autocomplete="off"
  spellcheck="false"
  aria-invalid={error !== undefined}
  title={error?.message}
  {placeholder}
  bind:value
  oninput={() => error && (lab.run.error = undefined)}
  {@attach (input) => void (error && input.scrollIntoView({ block: 'nearest' }))}
/>
{#if note !== undefined}<span class="muted small truncate" title={note}>{note}</span>{/if}
<datalist id="{id}-offers">
  {#each offers as offer (offer)}<option value={offer}></option>{/each}
</datalist>

<style>
  label {
    display: block;
    grid-column: 1;
  }
  input {
    min-width: 0;
    min-height: 23px;
  }
  .wide {
    grid-column: 2 / -1;
  }
</style>
