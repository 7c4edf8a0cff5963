<!-- @component Says in the header that alerts are firing, and announces new ones, whichever page is open. -->
<script lang="ts">
  import { describeAlert } from '../../../../shared/alerts/alert.ts';
  import { alertsTopic } from '../../../../shared/api/alerts.ts';
  import { plural } from '../../../../shared/base/units.ts';
  import { topic } from '../../../core/state.ts';
  import { href, router } from '../../../core/router.svelte.ts';
  import { toasts } from '../../../ui/toasts.svelte.ts';

  const link = href(['devices', 'alerts']);
  const alerts = $derived(topic(alertsTopic));
  const firing = $derived(alerts.filter(({ state }) => state === 'firing').length);

  /** Undefined until the server has sent the list, which is old news. */
  let newestId: string | undefined;
  $effect(() => {
    if (alerts === alertsTopic.initial) return;
    const newest = alerts.at(0);
    if (newest && newestId !== undefined && newest.id !== newestId) {
      toasts.show(describeAlert({ ...newest, state: 'firing' }), {
        action: { label: 'Show', run: () => router.go(link) },
      });
    }
    newestId = newest?.id ?? '';
  });
</script>

{#if firing > 0}<a class="badge danger" href={link}>{plural(firing, 'alert')}</a>{/if}
