<!-- @component The tabs that work on the draft. The heavier ones load when first shown, and stay to keep their results. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';
  import Generated from './Generated.svelte';
  import Sweep from './Sweep.svelte';

  const { tab, links }: { tab: string; links: SourceLinks } = $props();
  const subject = $derived({ launch: lab.signature && lab.launch, run: lab.run.value, device: lab.device?.uuid });

  const opened = new SvelteSet<string>();
  $effect(() => void opened.add(tab));
</script>

<div hidden={tab !== 'sweep'}><Sweep /></div>
{#if opened.has('mix')}
  <div hidden={tab !== 'mix'}>
    {#await import('../../mix/MixTab.svelte') then { default: MixTab }}
      <MixTab
        {...subject}
        active={tab === 'mix'}
        bind:selectedLine={links.line}
        onheat={(heat) => (links.heat = heat)}
        onmarks={(marks) => (links.marks = marks)}
        onreveal={(line) => links.reveal(line)}
      />
    {/await}
  </div>
{/if}
{#if opened.has('assembly')}
  <div hidden={tab !== 'assembly'}>
    {#await import('../../isa/IsaTab.svelte') then { default: IsaTab }}
      <IsaTab {...subject} program={lab.draft.program} active={tab === 'assembly'} bind:selectedLine={links.line} />
    {/await}
  </div>
{/if}
{#if tab === 'generated'}<Generated />{/if}

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
