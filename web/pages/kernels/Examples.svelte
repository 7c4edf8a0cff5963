<!-- @component The shipped sample runs and examples, each one click from a result. -->
<script lang="ts">
  import { listExamples } from '../../../shared/api/kernels.ts';
  import { listRecordings } from '../../../shared/api/recordings.ts';
  import { api } from '../../core/api.ts';
  import { load } from '../../core/task.svelte.ts';
  import { labHref } from '../../core/links.ts';
  import { router } from '../../core/router.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Icon from '../../ui/Icon.svelte';
  import { runExample } from './actions.ts';

  const { onchoose }: { onchoose?: () => void } = $props();
  const listed = load((signal) => api.call(listExamples, {}, { signal }));
  const library = load((signal) => api.call(listRecordings, {}, { signal }));
  const samples = $derived(library.value?.recordings.filter(({ sample, kind }) => sample && kind === 'run') ?? []);
</script>

{#snippet card(title: string, description: string, open: () => unknown)}
  <li>
    <button
      onclick={() => {
        open();
        onchoose?.();
      }}
    >
      <strong class="row"><Icon name="play" size={12} />{title}</strong>
      <span class="muted small">{description}</span>
    </button>
  </li>
{/snippet}

<ErrorNotice error={listed.error} />
<ul aria-label="Examples">
  {#each samples as { id, name, devices } (id)}
    {@render card(name, `A stored run from a real ${devices[0].name}. It opens without a GPU.`, () =>
      router.go(labHref(id)),
    )}
  {/each}
  {#each listed.value?.examples ?? [] as example (example.id)}
    {@render card(example.title, example.description, () => runExample(example))}
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(250px, 1fr));
    gap: 8px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  button {
    flex-direction: column;
    align-items: start;
    justify-content: start;
    gap: 2px;
    width: 100%;
    height: 100%;
    padding: 10px 12px;
    border-color: var(--border);
    border-radius: 8px;
    text-align: left;
    white-space: normal;
  }
  button:hover {
    border-color: var(--accent);
  }
  strong {
    color: var(--accent);
  }
</style>
