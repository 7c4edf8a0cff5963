<script lang="ts">
  import type { Fix } from '../../../../shared/verdict/evidence.ts';
  import { session } from '../../../core/session.svelte.ts';
  import { applyFix } from '../actions.ts';
  import { lab } from '../lab.svelte.ts';

  const { fix }: { fix: Fix } = $props();
  const whyNot = $derived(
    session.whyNot('run kernels') ??
      (lab.isRunCurrent ? undefined : 'The source or the launch has changed since this run. Run it again first.'),
  );
</script>

<button
  class="primary"
  disabled={whyNot !== undefined || lab.run.running}
  title={whyNot ?? `${fix.title}, and run again`}
  onclick={() => applyFix(fix)}
>
  Apply
</button>
