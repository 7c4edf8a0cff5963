<!-- @component A trace's time by rank, operator, range, kernel and host call. -->
<script lang="ts">
  import type { RangeExplanation } from '../../../shared/api/explain.ts';
  import { sumOf } from '../../../shared/base/numbers.ts';
  import { formatDuration, formatPercent } from '../../../shared/base/units.ts';
  import type { CallTotal, DeviceTime, RankTime } from '../../../shared/trace/explanation.ts';
  import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { numberColumn, type TableColumn } from '../../ui/table.ts';
  import KernelName from './KernelName.svelte';

  type Named = Pick<CallTotal, 'name' | 'calls'>;
  type Shaped = DeviceTime & { shapes: string };

  const { explanation, onfind }: { explanation: RangeExplanation; onfind: (name: string) => void } = $props();
  const { ranks, operators, ranges, kernels, hostCalls } = $derived(explanation);
  let byShapes = $state(false);

  const allNs = $derived(sumOf(kernels, ({ totalNs }) => totalNs));
  const shaped: Shaped[] = $derived(
    operators
      .flatMap(({ shapes, ...all }) =>
        (shapes.length > 0 ? shapes : [{ shapes: '' }]).map((own) => ({ ...all, ...own })),
      )
      .sort((a, b) => b.deviceNs - a.deviceNs),
  );

  const named = (title: string, cell = nameCell): TableColumn<Named>[] => [
    { title, value: ({ name }) => name, cell },
    numberColumn('Calls', ({ calls }) => calls),
  ];
  const onGpu = numberColumn<DeviceTime>('On the GPU', ({ deviceNs }) => deviceNs, formatDuration);
  const operatorColumns: TableColumn<DeviceTime>[] = [
    ...named('Operator'),
    onGpu,
    numberColumn('Share', ({ deviceNs }) => deviceNs / allNs, formatPercent),
  ];
  const shapesColumn: TableColumn<Shaped> = { title: 'Input shapes', value: ({ shapes }) => shapes };
  const onHost = numberColumn<{ hostNs: number }>('On the host', ({ hostNs }) => hostNs, formatDuration);
  const timed = (title: string, cell = nameCell): TableColumn<CallTotal>[] => [
    ...named(title, cell),
    numberColumn('Total', ({ totalNs }) => totalNs, formatDuration),
    numberColumn('Mean', ({ meanNs }) => meanNs, formatDuration),
  ];
  const longest = ([first]: (CallTotal | undefined)[]): string | undefined =>
    first && `${shortKernelName(first.name)}, ${formatDuration(first.totalNs)}`;
  const rankColumns: TableColumn<RankTime>[] = [
    { title: 'Rank', value: ({ rank }) => rank },
    numberColumn('Works', ({ busyNs }) => busyNs, formatDuration),
    numberColumn('Waits', ({ waitNs }) => waitNs, formatDuration),
    { title: 'Longest kernel', value: (rank) => longest(rank.kernels) },
    { title: 'Longest host call', value: (rank) => longest(rank.hostCalls) },
  ];
  const pageSize = 8;
</script>

{#snippet nameCell({ name }: Named)}<button class="link" onclick={() => onfind(name)}>{name}</button>{/snippet}
{#snippet kernelCell({ name }: Named)}
  <KernelName {name} onclick={() => onfind(shortKernelName(name).replace(/…$/, ''))} />
{/snippet}

<div class="totals">
  {#if ranks.length > 0}
    <section class="card wide">
      <h3>Ranks</h3>
      <DataTable label="Ranks" rows={ranks} columns={rankColumns} {pageSize} />
    </section>
  {/if}
  {#if operators.length > 0}
    <section class={['card', { wide: byShapes }]}>
      <div class="row">
        <h3 class="spacer">Operators</h3>
        {#if operators.some(({ shapes }) => shapes.length > 0)}
          <label class="small"><input type="checkbox" bind:checked={byShapes} />By input shape</label>
        {/if}
      </div>
      {#if byShapes}
        <DataTable label="Operators" rows={shaped} columns={[...operatorColumns, shapesColumn]} {pageSize} />
      {:else}
        <DataTable label="Operators" rows={operators} columns={operatorColumns} {pageSize} />
      {/if}
    </section>
  {/if}
  {#if ranges.length > 0}
    <section class="card">
      <h3>Ranges</h3>
      <DataTable label="Ranges" rows={ranges} columns={[...named('Range'), onGpu, onHost]} {pageSize} />
    </section>
  {/if}
  {#if kernels.length > 0}
    <section class="card">
      <h3>Kernels and copies</h3>
      <DataTable label="Kernels and copies" rows={kernels} columns={timed('Name', kernelCell)} {pageSize} />
    </section>
  {/if}
  {#if hostCalls.length > 0}
    <section class="card">
      <h3>Host calls</h3>
      <DataTable label="Host calls" rows={hostCalls} columns={timed('Call')} {pageSize} />
    </section>
  {/if}
</div>

<style>
  .totals {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(500px, 100%), 1fr));
    gap: inherit;
  }
  section {
    overflow-x: auto;
  }
  .link {
    overflow-wrap: anywhere;
  }
  .wide {
    grid-column: 1 / -1;
  }
</style>
