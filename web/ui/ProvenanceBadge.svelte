<script lang="ts">
  import type { Provenance } from '../../shared/model/reading.ts';

  const { provenance }: { provenance: Provenance } = $props();

  const LOOKS: Record<Provenance, { tone: string; meaning: string }> = {
    measured: { tone: 'good', meaning: 'Read from real hardware.' },
    simulated: { tone: 'warning', meaning: 'Made by the simulated driver, not by hardware.' },
    modelled: { tone: 'accent', meaning: 'Worked out by a model, not measured.' },
    imported: { tone: '', meaning: 'Read from another tool’s file.' },
  };
</script>

<span class="badge {LOOKS[provenance].tone}" title={LOOKS[provenance].meaning}>{provenance}</span>
