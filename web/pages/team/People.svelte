<!-- @component The header's link to the Team page, which on a shared server shows who is there. -->
<script lang="ts">
  import { presenceTopic, teamRevisionTopic } from '../../../shared/api/team.ts';
  import { connection } from '../../core/connection.svelte.ts';
  import { topic } from '../../core/state.ts';
  import { href, router } from '../../core/router.svelte.ts';
  import Icon from '../../ui/Icon.svelte';
  import { session } from '../../core/session.svelte.ts';

  const NAMES_SHOWN = 3;

  $effect(() => {
    topic(teamRevisionTopic);
    if (connection.state === 'open') void session.refresh();
  });
  const me = $derived(session.info?.user.name);
  const others = $derived(
    topic(presenceTopic)
      .map(({ name }) => name)
      .filter((name) => name !== me),
  );
  const more = $derived(others.length > NAMES_SHOWN ? ` and ${others.length - NAMES_SHOWN} more` : '');
  const company = $derived(others.length > 0 ? `, with ${others.slice(0, NAMES_SHOWN).join(', ')}${more}` : '');
</script>

{#if session.info && connection.state !== 'denied'}
  {#if session.info.unsandboxed}
    <a class="badge warning" href={href(['devices', 'doctor'])} title={session.info.unsandboxed.message}>
      {session.info.unsandboxed.allowed ? 'Kernels are not sandboxed' : 'Kernels are off: no sandbox'}
    </a>
  {/if}
  <a class="button quiet" href={href(['team'])} aria-current={router.path[0] === 'team' ? 'page' : undefined}>
    <Icon name="people" />
    <span class="truncate">{session.info.shared ? me : 'Team'}{company}</span>
  </a>
{/if}

<style>
  span {
    max-width: 20vw;
  }
</style>
