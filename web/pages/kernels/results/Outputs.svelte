<!-- @component The buffers after one launch: a summary of each, and the elements of one. -->
<script lang="ts">
  import { downloadBuffer, viewBuffer } from '../../../../shared/api/kernels.ts';
  import type { BufferSummary, RunResult } from '../../../../shared/kernels/result.ts';
  import { imageText } from '../../../../shared/kernels/image.ts';
  import { clamp } from '../../../../shared/base/numbers.ts';
  import { formatCount, formatNumber } from '../../../../shared/base/units.ts';
  import { api } from '../../../core/api.ts';
  import { withCookieKey } from '../../../core/cookie-key.ts';
  import { load } from '../../../core/task.svelte.ts';
  import { SAMPLES } from '../../../core/links.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import IconButton from '../../../ui/IconButton.svelte';
  import type { TableColumn } from '../../../ui/table.ts';
  import ImagePicture from './ImagePicture.svelte';

  type Row = BufferSummary & { name: string };
  const PAGE = 100;

  const { run }: { run: RunResult } = $props();
  const rows: Row[] = $derived(Object.entries(run.buffers).map(([name, summary]) => ({ name, ...summary })));
  let shown = $derived(rows.find(({ changed }) => changed) ?? rows.at(0));
  let from = $state<number | null>(0);
  const offset = $derived(clamp(Math.floor(from ?? 0), 0, (shown?.count ?? 1) - 1));
  const isSample = $derived(run.recording === SAMPLES.run);
  const page = load(async (signal) => {
    if (!shown || isSample) return undefined;
    const request = { run: run.id, name: shown.name, offset, limit: PAGE };
    return { ...request, ...(await api.call(viewBuffer, request, { signal })) };
  });

  const exact = (value: number | null): string => (Number.isNaN(value) ? 'NaN' : formatNumber(value, 9));
  const columns: TableColumn<Row>[] = [
    { title: 'Buffer', value: ({ name }) => name },
    { title: 'Type', value: ({ type, image }) => (image ? imageText(image) : type) },
    { title: 'Changed', value: ({ changed }) => (changed ? 'yes' : 'no') },
    { title: 'Elements', numeric: true, value: ({ count }) => count },
    { title: 'Sum', numeric: true, value: ({ sum }) => sum, format: ({ sum }) => exact(sum) },
    { title: 'Min', numeric: true, value: ({ min }) => min },
    { title: 'Max', numeric: true, value: ({ max }) => max },
    { title: 'NaNs', numeric: true, value: ({ nans }) => nans },
  ];
</script>

<div class="buffers">
  <DataTable
    label="Buffers"
    {rows}
    {columns}
    empty="This kernel has no buffers."
    onselect={(row) => (shown = row)}
    isSelected={(row) => row === shown}
  />
</div>
{#if isSample}
  <p class="notice">A stored run keeps these figures, and not the elements. Run it to see them.</p>
{:else if page.error}
  <ErrorNotice error={page.error} tone="warning" />
{:else if shown && page.value}
  {const { name, columns: members, rows: elements, offset: first } = $derived(page.value)}
  {#if shown.image}
    <ImagePicture run={run.id} name={shown.name} image={shown.image} onpick={(element) => (from = element)} />
  {/if}
  <div class="toolbar">
    <strong>{name}</strong>
    <label>from element <input type="number" min="0" max={shown.count - 1} bind:value={from} /></label>
    <span class="muted">of {formatCount(shown.count)}</span>
    <IconButton
      icon="left"
      label="Earlier elements"
      disabled={offset === 0}
      onclick={() => (from = Math.max(0, offset - PAGE))}
    />
    <IconButton
      icon="right"
      label="Later elements"
      disabled={offset + PAGE >= shown.count}
      onclick={() => (from = offset + PAGE)}
    />
    <span class="spacer"></span>
    {#each ['npy', 'bin'] as format (format)}
      <a class="button" download href={withCookieKey(api.url(downloadBuffer, { run: run.id, name, format })).href}>
        Download .{format}
      </a>
    {/each}
  </div>
  <table class="mono" aria-label="Elements of {name}">
    <thead>
      <tr>
        <th scope="col" class="number">Element</th>
        {#each members as member, index (index)}<th scope="col" class="number">{member}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each elements as values, row (row)}
        <tr>
          <th scope="row" class="number muted">{first + row}</th>
          {#each values as value, index (index)}<td class="number">{value}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
{/if}

<style>
  .toolbar {
    background: var(--background);
  }
  input {
    width: 110px;
  }
  .mono {
    align-self: start;
    width: auto;
    min-width: 320px;
  }
  .mono :is(th, td) {
    padding-block: 1px;
  }
</style>
