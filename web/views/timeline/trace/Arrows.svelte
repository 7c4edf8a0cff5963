<!-- @component Outlines the picked span, and joins each operator and launch of its flows to their work. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { plural } from '../../../../shared/base/units.ts';
  import type { TimelineModel } from '../model.svelte.ts';
  import { HEADING_PX, type Row } from '../rows.ts';
  import { arrowBetween, boxOf, type Box } from './boxes.ts';

  interface Props {
    model: TimelineModel;
    rows: Row[];
    /** What scrolls the rows, and how far it has. */
    pane: HTMLElement;
    scrollTop: number;
    height: number;
  }
  const { model, rows, pane, scrollTop, height }: Props = $props();
  const id = $props.id();
  const MAX_ARROWS = 200;

  const place = (span: Parameters<typeof boxOf>[3]): Box | undefined => boxOf(model.scene, rows, model.width, span);
  const picked = $derived(model.picked && 'track' in model.picked ? place(model.picked) : undefined);
  const arrows = $derived(
    model.flows
      .flatMap(({ launch, work }) => work.map((span) => [launch, span]))
      .slice(0, MAX_ARROWS)
      .map((ends) => ends.map(place))
      .flatMap(([from, to]) => (from && to ? { from, to } : [])),
  );
  const only = $derived(model.flows.length === 1 ? model.flows[0] : undefined);
  const operator = $derived(only?.callers.find(({ role }) => role === 'operator'));
  const outlined = $derived(
    only ? [only.launch, ...only.work.slice(0, MAX_ARROWS), ...(operator ? [operator] : [])] : [],
  );

  /** As text, so that the pane scrolls for a new pick and not for each pan. The last one matters most. */
  const tops = $derived(
    JSON.stringify(picked ? [...arrows.slice(0, 1).flatMap(({ from, to }) => [from.y, to.y]), picked.y] : []),
  );
  $effect(() => {
    const wanted = JSON.parse(tops) as number[];
    const bringIn = (top: number, y: number): number =>
      Math.min(y - HEADING_PX, Math.max(y + HEADING_PX - height, top));
    untrack(() => pane.scrollTo({ top: wanted.reduce(bringIn, scrollTop) }));
  });
</script>

<svg role="img" aria-label="{plural(arrows.length, 'arrow')} from a launch to its work">
  <marker {id} viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto">
    <polygon points="0,0 6,3 0,6" />
  </marker>
  <g transform="translate(0 {-scrollTop})">
    {#each outlined.flatMap((span) => place(span) ?? []) as box, position (position)}<rect {...box} />{/each}
    {#if picked}<rect class="picked" {...picked} />{/if}
    {#each arrows as { from, to }, position (position)}
      <path class={{ many: arrows.length > 8 }} d={arrowBetween(from, to)} marker-end="url(#{id})" />
    {/each}
  </g>
</svg>

<style>
  svg {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    pointer-events: none;
  }
  rect,
  path {
    fill: none;
    stroke: var(--text);
    stroke-width: 1.25;
  }
  .picked {
    stroke-width: 2;
  }
  .many {
    stroke-width: 0.75;
    opacity: 0.6;
  }
  polygon {
    fill: var(--text);
  }
</style>
