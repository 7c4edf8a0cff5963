<!-- @component The tabs that work on the draft. The heavier ones load when first shown, and stay to keep their results. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { load } from '../../../core/task.svelte.ts';
  import Loaded from '../../../ui/Loaded.svelte';
  import { lab } from '../lab.svelte.ts';
  import type { SourceLinks } from '../source-links.svelte.ts';
  import Generated from './Generated.svelte';
  import Sweep from './Sweep.svelte';

  const { tab, links }: { tab: string; links: SourceLinks } = $props();
  const subject = $derived({ launch: lab.signature && lab.launch, run: lab.run.value, device: lab.device?.uuid });

  const opened = new SvelteSet<string>();
  $effect(() => void opened.add(tab));
  const mixCode = load(async () => (opened.has('mix') ? import('../mix/MixTab.svelte') : undefined));
  const isaCode = load(async () => (opened.has('assembly') ? import('../isa/IsaTab.svelte') : undefined));
</script>

<div hidden={tab !== 'sweep'}><Sweep /></div>
{#if opened.has('mix')}
  <div hidden={tab !== 'mix'}>
    <Loaded task={mixCode}>
      {#snippet children({ default: MixTab })}
        <MixTab
          {...subject}
          active={tab === 'mix'}
          bind:selectedLine={links.line}
          onheat={(heat) => (links.heat = heat)}
          onmarks={(marks) => (links.marks = marks)}
          onreveal={(line) => links.reveal(line)}
        />
      {/snippet}
    </Loaded>
  </div>
{/if}
{#if opened.has('assembly')}
  <div hidden={tab !== 'assembly'}>
    <Loaded task={isaCode}>
      {#snippet children({ default: IsaTab })}
        <IsaTab {...subject} program={lab.draft.program} active={tab === 'assembly'} bind:selectedLine={links.line} />
      {/snippet}
    </Loaded>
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
