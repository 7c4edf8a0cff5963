<script lang="ts">
  import Dialog from '../ui/Dialog.svelte';
  import { commandGroups } from './commands.svelte.ts';
  import Keys from './Keys.svelte';

  let { open = $bindable() }: { open: boolean } = $props();
  const groups = $derived(
    commandGroups()
      .map(({ name, commands }) => ({ name, commands: commands.filter(({ keys, gesture }) => keys ?? gesture) }))
      .filter(({ commands }) => commands.length > 0),
  );
</script>

<Dialog bind:open title="Keys and gestures" width={880}>
  <div class="groups">
    {#each groups as { name, commands }, position (position)}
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
</style>
