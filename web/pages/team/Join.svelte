<!-- @component Where an invitation leads. It waits for a click, so that a mail scanner cannot use the link up. -->
<script lang="ts">
  import { Task } from '../../core/task.svelte.ts';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import { signIn } from '../../core/session.svelte.ts';

  const { secret }: { secret: string } = $props();
  const joining = new Task<void>();
</script>

<EmptyState title="You are invited to this zescope" message="The invitation works once, and signs this browser in.">
  <button class="primary" disabled={joining.running} onclick={() => joining.run(() => signIn(secret, ''))}>Join</button>
  <ErrorNotice
    error={joining.error && { message: joining.error.message, fix: 'Ask an admin for another invitation.' }}
  />
</EmptyState>
