<!-- @component The files, the editor, what is wrong with them, and the launch form. -->
<script lang="ts">
  import { kernelLimits } from '../../../../shared/base/limits.ts';
  import { formatPercent } from '../../../../shared/base/units.ts';
  import { useCommands } from '../../../core/commands.svelte.ts';
  import EmptyState from '../../../ui/EmptyState.svelte';
  import { regionSeries } from '../../../views/threads/shades.ts';
  import type { Lines, Mark, RegionBand } from '../editor/annotations.ts';
  import Editor from '../editor/Editor.svelte';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';
  import FileTabs from './FileTabs.svelte';
  import LaunchForm from './LaunchForm.svelte';
  import Problems from './Problems.svelte';
  import Regions from './Regions.svelte';

  const { links }: { links: SourceLinks } = $props();
  const { draft } = lab;
  /** A selection does not outlive its editor. */
  let selected: Lines | undefined = $derived(void [draft.id, draft.file]);

  const content = $derived(draft.content);
  const inSource = $derived(draft.file === content.source);
  const canMark = $derived(inSource && selected !== undefined && content.regions.length < kernelLimits.regions);
  /** The lines that the verdict blames, while nothing has changed since. */
  const blamed: Mark[] = $derived(
    (lab.isRunCurrent ? lab.run.value!.findings : []).flatMap(({ sites, lines = [], severity, message }) =>
      sites || severity ? lines.map((line) => ({ line, severity: severity ?? 'warning', message })) : [],
    ),
  );
  const marks: Mark[] = $derived([
    ...lab.diagnostics.flatMap(({ file, line, ...mark }) => (file === draft.file && line ? [{ ...mark, line }] : [])),
    ...(inSource ? (links.marks.length > 0 ? links.marks : blamed) : []),
  ]);

  /** The last run's regions with their costs, while nothing has changed since. */
  const bands: RegionBand[] = $derived.by(() => {
    const regions = lab.isRunCurrent && links.costs.length > 0 ? links.costs : content.regions;
    return regions.map((region, index) => ({
      first: region.firstLine,
      last: region.lastLine,
      label: 'share' in region ? `${region.name} ${formatPercent(Number(region.share))}` : region.name,
      color: `var(--series-${regionSeries(index)})`,
    }));
  });

  function onselect(lines: Lines, isRange: boolean): void {
    selected = isRange ? lines : undefined;
    if (inSource) links.line = lines.first;
  }

  function markRegion(): void {
    let number = content.regions.length + 1;
    while (content.regions.some(({ name }) => name === `region${number}`)) number++;
    content.regions.push({ name: `region${number}`, firstLine: selected!.first, lastLine: selected!.last });
    selected = undefined;
  }

  useCommands('Source', [
    { title: 'Mark the selected lines as a region', keys: ['Mod+M'], enabled: () => canMark, run: markRegion },
  ]);
</script>

<FileTabs>
  <button class="quiet" disabled={!canMark} title="Select lines of the kernel, to time them apart" onclick={markRegion}>
    Mark region
  </button>
</FileTabs>
{#if inSource && content.binary !== undefined}
  <EmptyState
    title="{content.source} is compiled"
    message="The Assembly tab lists its machine code. SPIR-V also runs, for its time, outputs and counters."
  />
{:else}
  {#key `${draft.id}/${draft.file}`}
    <Editor
      text={content.files[draft.file] ?? ''}
      label="Kernel source"
      hint="Paste {inSource ? 'OpenCL C' : draft.file} here, or drop files on the page."
      {marks}
      heat={inSource ? links.heat : []}
      regions={inSource ? bands : []}
      revealed={links.revealed?.file === draft.file ? links.revealed : undefined}
      marked={inSource ? $state.snapshot(content.regions) : []}
      memory={draft.editorMemory(draft.file)}
      onchange={(text) => (content.files[draft.file] = text)}
      onregions={(regions) => (content.regions = structuredClone(regions))}
      {onselect}
    />
  {/key}
{/if}
<Regions {links} />
<Problems {links} />
{#if !draft.isEmpty}<LaunchForm />{/if}
