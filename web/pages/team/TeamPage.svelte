<script lang="ts">
  import { leasesTopic } from '../../../shared/api/devices.ts';
  import { presenceTopic } from '../../../shared/api/team.ts';
  import { topic } from '../../core/state.ts';
  import { Task } from '../../core/task.svelte.ts';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import AuditLog from './AuditLog.svelte';
  import Leases from './Leases.svelte';
  import { session, signOut } from '../../core/session.svelte.ts';
  import Users from './Users.svelte';

  const leaving = new Task<void>();
</script>

<div class="card-page stack">
  <section class="card stack" aria-label="Here now">
    <div class="row">
      <h2 class="spacer">Here now</h2>
      {#if session.info}<span class="muted">You are {session.info.user.name} ({session.info.user.role}).</span>{/if}
      <button onclick={() => leaving.run(signOut)}>Sign out</button>
    </div>
    <p class="row">
      {#each topic(presenceTopic) as { name, role } (name)}<span class="badge">{name} · {role}</span>{/each}
    </p>
    <ErrorNotice error={leaving.error} />
  </section>
  <section class="card stack" aria-label="Leases">
    <h2>Who holds the devices</h2>
    <Leases leases={topic(leasesTopic)} />
  </section>
  <Users />
  {#if session.mayActAs('admin')}<AuditLog />{/if}
</div>

<style>
  p {
    flex-wrap: wrap;
  }
</style>
