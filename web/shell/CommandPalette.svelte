<script lang="ts">
  import { tick } from 'svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { canRun, commandGroups, keysOf, type Command } from '../core/commands.svelte.ts';
  import Keys from './Keys.svelte';

  let { open = $bindable() }: { open: boolean } = $props();
  let query = $state('');
  let position = $state(0);

  const matches = $derived.by(() => {
    const words = query.toLowerCase().split(/\s+/);
    return commandGroups()
      .flatMap(({ name, commands }) => commands.filter(canRun).map((command) => ({ group: name, command })))
      .filter(({ group, command }) => words.every((word) => `${group} ${command.title}`.toLowerCase().includes(word)));
  });

  function reset(): void {
    query = '';
    position = 0;
  }

  async function choose(command: Command): Promise<void> {
    open = false;
    reset();
    // Closing the dialog moves the focus, which the command may want for itself.
    await tick();
    command.run?.();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (matches.length === 0) return;
    if (event.key === 'Enter') void choose(matches[position].command);
    else if (event.key === 'ArrowDown') position = (position + 1) % matches.length;
    else if (event.key === 'ArrowUp') position = (position + matches.length - 1) % matches.length;
    else return;
    event.preventDefault();
    document.getElementById(`command-${position}`)?.scrollIntoView({ block: 'nearest' });
  }
</script>

<Dialog bind:open title="Commands" onclose={reset}>
  <input
    role="combobox"
    aria-label="Command"
    aria-expanded="true"
    aria-controls="commands"
    aria-activedescendant={matches.length > 0 ? `command-${position}` : undefined}
    placeholder="Type a command"
    bind:value={query}
    oninput={() => (position = 0)}
    {onkeydown}
  />
  <div id="commands" role="listbox" aria-label="Commands" tabindex="-1">
    {#each matches as { group, command }, index (command)}
      <button
        id="command-{index}"
        role="option"
        aria-selected={index === position}
        tabindex="-1"
        onclick={() => choose(command)}
      >
        <span class="group muted small">{group}</span>{command.title}<span class="spacer"></span><Keys
          keys={keysOf(command)}
        />
      </button>
    {/each}
  </div>
  {#if matches.length === 0}<p class="muted">No command matches.</p>{/if}
</Dialog>

<style>
  input {
    width: 100%;
    height: 32px;
  }
  [role='listbox'] {
    max-height: 56vh;
    overflow: auto;
  }
  button {
    display: flex;
    width: 100%;
    height: 28px;
    border: 0;
  }
  .group {
    width: 72px;
    text-align: left;
  }
  [aria-selected='true'] {
    background: var(--accent-soft);
  }
</style>
