<script lang="ts">
  import type { OutputCheck } from '../../../../shared/kernels/result.ts';

  const { check }: { check: OutputCheck } = $props();
  const TONES = { identical: 'good', close: 'good', unstable: 'warning', different: 'danger' };
</script>

<span class="badge {TONES[check.verdict]}" title={check.message}>{check.verdict}</span>
