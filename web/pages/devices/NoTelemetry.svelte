<script lang="ts">
  import { telemetrySources } from '../../../shared/telemetry/state.ts';
  import { href } from '../../core/router.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import SearchProblems from './SearchProblems.svelte';
</script>

<EmptyState title="No GPU has telemetry" message="No driver on this machine lists a GPU whose sensors it can read.">
  <div class="card"><SearchProblems sources={telemetrySources} /></div>
  <a class="button primary" href={href(['devices', 'doctor'])}>Ask the doctor</a>
</EmptyState>
