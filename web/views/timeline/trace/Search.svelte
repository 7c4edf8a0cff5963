<!-- @component Finds spans by name anywhere on the timeline, and steps through them in order of time. -->
<script lang="ts">
  import { searchSpans } from '../../../../shared/api/explain.ts';
  import { formatCount } from '../../../../shared/base/units.ts';
  import { MAX_SEARCH_LENGTH, type SpanMatches } from '../../../../shared/trace/search.ts';
  import { api } from '../../../core/api.ts';
  import { useCommands } from '../../../core/commands.svelte.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import IconButton from '../../../ui/IconButton.svelte';
  import type { TimelineModel } from '../model.svelte.ts';
  import { untrack } from 'svelte';

  const { model }: { model: TimelineModel } = $props();
  // svelte-ignore state_referenced_locally (a timeline keeps one model)
  const { settings, viewport, source } = model;

  const TYPING_MS = 250;
  const search = new Task<SpanMatches>();
  const text = $derived(settings.find.trim());
  let field: HTMLInputElement;
  let found = $state.raw<SpanMatches>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  function take(matches: SpanMatches): void {
    found = matches;
    const span = matches.spans.at(matches.position - matches.first);
    if (span) model.goTo(span);
  }

  async function fetchMatches(where: { position: number } | { fromNs: number }, moves = true): Promise<void> {
    clearTimeout(timer);
    const matches = await search.run((signal) => api.call(searchSpans, { source, text, ...where }, { signal }));
    if (matches && moves) take(matches);
    else if (matches) found = matches;
  }

  const begin = (moves = true): Promise<void> =>
    fetchMatches({ fromNs: (viewport.selection ?? viewport.range).start - 1 }, moves);

  async function step(direction: 1 | -1): Promise<void> {
    if (!found?.total) return begin();
    const position = (found.position + direction + found.total) % found.total;
    const isHeld = position >= found.first && position < found.first + found.spans.length;
    if (isHeld) take({ ...found, position });
    else await fetchMatches({ position });
  }

  // A link that holds both a search and a selection opens on the selection.
  let keepsSelection = viewport.selection !== null;
  $effect(() => {
    const moves = !keepsSelection;
    keepsSelection = false;
    found = undefined;
    if (text) timer = setTimeout(() => void begin(moves), TYPING_MS);
    return () => {
      clearTimeout(timer);
      untrack(() => search.cancel());
    };
  });

  function onkeydown({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Enter' && text) void step(shiftKey ? -1 : 1);
    if (key === 'Escape') field.blur();
  }

  const enabled = (): boolean => text !== '';
  useCommands('Trace', [
    { title: 'Find a kernel, call or range', keys: ['Mod+F'], run: () => field.select() },
    { title: 'Go to the next match', keys: ['N'], enabled, run: () => step(1) },
    { title: 'Go to the previous match', keys: ['Shift+N'], enabled, run: () => step(-1) },
  ]);
</script>

<div role="search">
  {#if text}
    <span class="muted small" role="status">
      {#if search.error}
        {search.error.message}
      {:else if found}
        {found.total > 0 ? `${formatCount(found.position + 1)} of ${formatCount(found.total)}` : 'No match'}
        {found.sinceNs === undefined ? '' : 'among the newest'}
      {/if}
    </span>
    <IconButton icon="left" label="Previous match" disabled={!found?.total} onclick={() => step(-1)} />
    <IconButton icon="right" label="Next match" disabled={!found?.total} onclick={() => step(1)} />
  {/if}
  <input
    type="search"
    aria-label="Find a kernel, call or range"
    placeholder="Find events"
    maxlength={MAX_SEARCH_LENGTH}
    bind:this={field}
    bind:value={settings.find}
    {onkeydown}
  />
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 2px;
  }
  input {
    width: 150px;
  }
</style>
