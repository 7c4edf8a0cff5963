<script lang="ts">
  import { formatMoment } from '../../ui/dates.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import IconButton from '../../ui/IconButton.svelte';
  import { toasts } from '../../ui/toasts.svelte.ts';
  import { openDraft } from './actions.ts';
  import { newContent, titleOf } from './draft/content.ts';
  import { savedDrafts, type DraftParts } from './draft/draft.svelte.ts';
  import type { SavedDraft } from './draft/store.ts';
  import Examples from './Examples.svelte';
  import { lab } from './lab.svelte.ts';

  const { onclose }: { onclose: () => void } = $props();
  let drafts = $state.raw(savedDrafts.list().filter(({ id }) => id !== lab.draft.id));

  function open({ content, otherForms }: DraftParts): void {
    openDraft({ content, otherForms });
    onclose();
  }

  function remove(draft: SavedDraft): void {
    savedDrafts.remove(draft.id);
    drafts = drafts.filter((other) => other !== draft);
    toasts.show(`Deleted ${titleOf(draft.content)}.`, {
      action: { label: 'Undo', run: () => savedDrafts.save(draft) },
    });
  }
</script>

<Dialog open title="Open" width={720} {onclose}>
  <h3 class="eyebrow">Examples</h3>
  <Examples onchoose={onclose} />
  {#if drafts.length > 0}
    <h3 class="eyebrow">Drafts kept in this browser</h3>
    <div>
      {#each drafts as draft (draft.id)}
        <div class="row">
          <button class="link truncate" onclick={() => open(draft)}>{titleOf(draft.content)}</button>
          <span class="spacer"></span>
          <span class="muted small">{formatMoment(draft.savedMs)}</span>
          <IconButton icon="trash" label="Delete {titleOf(draft.content)}" onclick={() => remove(draft)} />
        </div>
      {/each}
    </div>
  {/if}
  {#snippet actions()}<button onclick={() => open({ content: newContent() })}>New empty kernel</button>{/snippet}
</Dialog>
