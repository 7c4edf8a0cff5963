<!-- @component Where an invitation leads. It waits for a click, so that a mail scanner cannot use the link up. -->
<script lang="ts">
  import { inviteeOf, session, signIn } from '../../core/session.svelte.ts';
  import { Task, load } from '../../core/task.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import Loading from '../../ui/Loading.svelte';

  const { secret }: { secret: string } = $props();
  const invitee = load(() => inviteeOf(secret));
  const joining = new Task<void>();
  const error = $derived(invitee.error ?? joining.error);
  const me = $derived(session.info?.user.name);
</script>

{#if error?.kind === 'unauthenticated'}
  <EmptyState title="This invitation cannot be used">
    <ErrorNotice error={{ message: error.message, fix: 'Ask an admin for another invitation.' }} />
  </EmptyState>
{:else if invitee.value}
  {const { name, role } = $derived(invitee.value)}
  <EmptyState
    title="You are invited as {name} ({role})"
    message="The invitation works once, and signs this browser in."
  >
    {#if me && me !== name}<p class="notice warning">This browser is signed in as {me}, and joining ends that.</p>{/if}
    <button class="primary" disabled={joining.running} onclick={() => joining.run(() => signIn(secret, ''))}>
      Join
    </button>
    <ErrorNotice {error} />
  </EmptyState>
{:else if error}
  <EmptyState title="The invitation could not be checked"><ErrorNotice {error} /></EmptyState>
{:else}
  <Loading />
{/if}
