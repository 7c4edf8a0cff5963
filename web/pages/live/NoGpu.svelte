<!-- @component With nothing live to plot, the Live page says why and plots a sample recording. -->
<script lang="ts">
  import SearchProblems from '../devices/SearchProblems.svelte';
  import { SAMPLES } from '../../core/links.ts';
  import { href } from '../../core/router.svelte.ts';
  import Timeline from '../../views/timeline/Timeline.svelte';
  import Prose from '../../ui/Prose.svelte';
  import FirstSteps from './FirstSteps.svelte';
</script>

<section class="notice accent stack" aria-label="No GPU">
  <div class="row">
    <div class="spacer">
      <h2>No GPU to watch, so this is a recording of a real NVIDIA H100</h2>
      <p>
        <Prose text="Kernels run on the CPU. To try simulated live counters, start the server with `--simulate arc`." />
      </p>
    </div>
    <FirstSteps />
  </div>
  <details>
    <summary>Why no GPU was found</summary>
    <SearchProblems />
    <a href={href(['devices', 'doctor'])}>Ask the doctor</a>
  </details>
</section>
<Timeline source={SAMPLES.telemetry} name={SAMPLES.telemetry} />

<style>
  section {
    gap: 2px;
  }
  summary {
    width: fit-content;
    color: var(--muted);
  }
</style>
