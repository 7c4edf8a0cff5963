<!-- @component Buttons joined into one control, of which at most one is pressed. -->
<script lang="ts" generics="Value">
  interface Props {
    label: string;
    options: readonly (readonly [value: Value, title: string])[];
    value: Value;
  }
  let { label, options, value = $bindable() }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each options as [option, title] (title)}
    <button type="button" aria-pressed={option === value} onclick={() => (value = option)}>{title}</button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
  }
  button {
    padding: 0 8px;
  }
  button:focus-visible {
    position: relative;
  }
  button:not(:first-child) {
    margin-left: -1px;
    border-top-left-radius: 0;
    border-bottom-left-radius: 0;
  }
  button:not(:last-child) {
    border-top-right-radius: 0;
    border-bottom-right-radius: 0;
  }
</style>
