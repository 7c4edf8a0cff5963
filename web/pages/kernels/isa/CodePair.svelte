<!-- @component A source beside its machine code. Picking a line in either shows its counterpart in the other. -->
<script lang="ts">
  import type { Instruction, IsaKernel } from '../../../../shared/kernels/isa/listing.ts';
  import { describeStalls, type InstructionStalls } from '../../../../shared/kernels/isa/measured.ts';
  import { sumOf } from '../../../../shared/base/numbers.ts';
  import { formatPercent } from '../../../../shared/base/units.ts';
  import { memoryAccesses } from '../../../../shared/kernels/isa/remarks.ts';
  import { colorOfLine, sourceLines, type SourceLine } from './lines.ts';
  import Listing from './Listing.svelte';

  interface Props {
    /** Given where two are compared. */
    title?: string;
    source: string;
    kernel: IsaKernel;
    line: number | null;
    onselect: (line: number | null) => void;
    stalls?: { reasons: string[]; samples: InstructionStalls[] };
  }
  const { title, source, kernel, line, onselect, stalls }: Props = $props();

  const lines = $derived(sourceLines(source, kernel));
  const usesMemory = $derived(kernel.spillBytes + kernel.privateBytes > 0);
  const samples = $derived(new Map(stalls?.samples.map((sample) => [sample.offset, sample])));
  const sampleTotal = $derived(sumOf(samples.values(), ({ total }) => total));
  const named = (pane: string): string => (title ? `${pane}: ${title}` : pane);
</script>

{#snippet live(count?: number)}
  <span
    class="figure live"
    style:--share="{(100 * (count ?? 0)) / (kernel.registers ?? kernel.liveRegisters)}%"
    title={count === undefined ? undefined : `${count} live registers`}
  >
    {count}
  </span>
{/snippet}

{#snippet sourceRow({ line, text, figures }: SourceLine)}
  <span class="figure muted">{line}</span>
  <span class="figure count" title={figures && `${figures.instructions} instructions`}>{figures?.instructions}</span>
  {@render live(figures?.liveRegisters)}
  {#if usesMemory}
    {const accesses = $derived(figures && memoryAccesses(figures))}
    <span class="accesses costly" title={accesses}>
      {!accesses ? '' : figures!.spills + figures!.fills > 0 ? 'spill' : 'priv.'}
    </span>
  {/if}
  <span>{text}</span>
{/snippet}

{#snippet instructionRow(instruction: Instruction)}
  {const { offset, label, text, header, space, direction } = $derived(instruction)}
  {const [code, comment] = $derived(text.split(' // '))}
  {const sample = $derived(samples.get(offset))}
  <span class="figure muted" title={header}>{instruction.line ?? (header ? '…' : '')}</span>
  {#if stalls}
    <span class="samples" title={sample && describeStalls(sample, stalls.reasons)}>
      {sample ? formatPercent(sample.total / sampleTotal, 2) : ''}
    </span>
  {/if}
  {@render live(instruction.liveRegisters)}
  <span class={['location', { muted: !label }]}>{label ? `${label}:` : offset.toString(16).padStart(4, '0')}</span>
  <span
    class={space === 'scratch' || space === 'private' ? 'costly' : instruction.class}
    title={[instruction.class, space, direction].join(' ').trim()}
  >
    {code}
  </span>
  {#if comment}<span class="muted">// {comment}</span>{/if}
{/snippet}

<div class={['pair', { stacked: title }]}>
  {#if title}<h3 class="eyebrow truncate">{title}</h3>{/if}
  <div class="source" hidden={!source}>
    {#if !title}<p class="legend muted small truncate">Line, instructions, live registers</p>{/if}
    <Listing
      label={named('Source lines')}
      rows={lines}
      tint={(row) => (row.figures ? colorOfLine(row.line) : undefined)}
      isSelected={(row) => row.line === line}
      onselect={(row) => onselect(row.line)}
      content={sourceRow}
    />
  </div>
  <Listing
    label={named('Assembly')}
    rows={kernel.instructions}
    tint={(row) => (row.line === null ? undefined : colorOfLine(row.line))}
    isSelected={(row) => line !== null && row.line === line}
    onselect={(row) => onselect(row.line)}
    content={instructionRow}
  />
</div>

<style>
  .pair,
  .source {
    display: flex;
    min-width: 0;
    min-height: 0;
  }
  .pair {
    flex: 1;
    gap: 1px;
    background: var(--border);
  }
  .stacked {
    flex-direction: column;
  }
  .legend {
    flex: none;
    padding: 2px 8px;
    background: var(--surface);
  }
  .source {
    flex-direction: column;
    /* The code comes first where there is little room, as the editor has the source too. */
    flex: 0 0 clamp(300px, 100% - 620px, 42%);
  }
  .stacked .source {
    flex-basis: 30%;
  }
  h3 {
    flex: none;
    padding: 2px 8px;
    background: var(--surface);
  }
  .figure {
    min-width: 3ch;
    text-align: right;
  }
  .count {
    min-width: 4ch;
  }
  .live {
    background: linear-gradient(
      to right,
      color-mix(in srgb, var(--accent) 22%, transparent) var(--share),
      transparent 0
    );
  }
  .accesses {
    min-width: 5ch;
  }
  .costly {
    color: var(--danger);
  }
  .samples {
    min-width: 5ch;
    color: var(--danger);
    text-align: right;
  }
  .location {
    min-width: 6ch;
  }
  .count,
  .memory {
    color: var(--accent);
  }
  .math,
  .matrix {
    color: var(--good);
  }
  .control,
  .sync {
    color: var(--warning);
  }
</style>
