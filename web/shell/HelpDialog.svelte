<script lang="ts">
  import { group as groupBy } from 'd3-array';
  import Dialog from '../ui/Dialog.svelte';
  import { commandGroups, keysOf } from '../core/commands.svelte.ts';
  import Keys from './Keys.svelte';

  let { open = $bindable() }: { open: boolean } = $props();
  /** Longest first, which lets the columns come out even. */
  const groups = $derived.by(() => {
    const entries = commandGroups()
      .flatMap(({ name, commands }) => commands.map((command) => ({ ...command, group: name, keys: keysOf(command) })))
      .filter(({ keys, gesture }) => keys.length > 0 || gesture);
    return [...groupBy(entries, ({ group }) => group)].sort(([, a], [, b]) => b.length - a.length);
  });
</script>

<Dialog bind:open title="Keys and gestures" width={880}>
  <div class="groups">
    {#each groups as [name, commands] (name)}
      <section>
        <h3 class="eyebrow">{name}</h3>
        <dl>
          {#each commands as { title, keys, gesture } (title)}
            <div class="row">
              <dt class="spacer">{title}</dt>
              <dd class="row"><span class="muted small">{gesture}</span><Keys {keys} /></dd>
            </div>
          {/each}
        </dl>
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .groups {
    columns: 360px;
    column-gap: 36px;
  }
  section {
    padding-bottom: 14px;
    break-inside: avoid;
  }
  dl > div {
    min-height: 26px;
    border-bottom: 1px solid var(--grid);
  }
  dd {
    gap: 4px;
  }
  dd span:not(:last-child) {
    margin-right: 4px;
  }
</style>
