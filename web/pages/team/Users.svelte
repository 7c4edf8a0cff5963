<script lang="ts">
  import { roles, type Role } from '../../../shared/protocol/endpoint.ts';
  import * as team from '../../../shared/api/team.ts';
  import { api, serverUrl } from '../../core/api.ts';
  import { Task, load } from '../../core/task.svelte.ts';
  import { topic } from '../../core/state.ts';
  import DataTable from '../../ui/DataTable.svelte';
  import { formatDay } from '../../ui/dates.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';
  import { copyText } from '../../ui/files.ts';
  import { session } from '../../core/session.svelte.ts';

  const list = load((signal) => {
    topic(team.teamRevisionTopic);
    return api.call(team.listUsers, {}, { signal });
  });
  const users = $derived(list.value?.users ?? []);
  const isAdmin = $derived(session.mayActAs('admin'));
  const change = new Task<unknown>();
  const newcomer = $state({ name: '', role: 'viewer' as Role });
  let issued = $state.raw<team.Issued>();
  let removing = $state<string>();
  const secretText = $derived(
    issued?.kind === 'invitation' ? team.invitationLink(serverUrl, issued.secret) : (issued?.secret ?? ''),
  );

  function add(event: SubmitEvent): void {
    event.preventDefault();
    void change.run(async () => {
      issued = await api.call(team.inviteUser, await api.call(team.addUser, newcomer));
      newcomer.name = '';
    });
  }

  async function setRole(name: string, before: Role, select: HTMLSelectElement): Promise<void> {
    await change.run(() => api.call(team.setRole, { name, role: select.value as Role }));
    if (change.error) select.value = before;
  }

  function remove(name: string): void {
    removing = undefined;
    void change.run(() => api.call(team.removeUser, { name }));
  }

  const dateOf = (iso: string | null): string => (iso ? formatDay(iso) : 'never');
</script>

{#snippet roleCell({ name, role }: team.Account)}
  <select aria-label="Role of {name}" value={role} onchange={({ currentTarget }) => setRole(name, role, currentTarget)}>
    {#each roles as option (option)}<option>{option}</option>{/each}
  </select>
{/snippet}

{#snippet userActions({ name }: team.Account)}
  <span class="row">
    <button onclick={() => change.run(async () => (issued = await api.call(team.createToken, { name })))}>
      New token
    </button>
    {#if isAdmin}
      <button onclick={() => change.run(async () => (issued = await api.call(team.inviteUser, { name })))}>
        New invitation
      </button>
      <button onclick={() => (removing = name)}>Remove</button>
    {/if}
  </span>
{/snippet}

{#snippet revoke({ id }: team.Credential)}
  <button onclick={() => change.run(() => api.call(team.revokeCredential, { id }))}>Revoke</button>
{/snippet}

<section class="card stack" aria-label="Users">
  <h2>{isAdmin ? 'Users' : 'Your account'}</h2>
  {#if isAdmin}
    <form class="row" onsubmit={add}>
      <input aria-label="Name" placeholder="Name" required bind:value={newcomer.name} />
      <select aria-label="Role" bind:value={newcomer.role}>
        {#each roles as option (option)}<option>{option}</option>{/each}
      </select>
      <button class="primary">Invite</button>
      <span class="muted">
        A viewer watches. A runner also runs kernels and takes counters. An admin also sets users, clocks and alerts.
      </span>
    </form>
  {/if}
  <ErrorNotice error={change.error ?? list.error} />
  <DataTable
    label="Users"
    rows={users}
    empty="There is only the owner so far."
    columns={[
      { title: 'Name', value: ({ name }) => name },
      { title: 'Role', value: ({ role }) => role, cell: isAdmin ? roleCell : undefined },
      { title: 'Since', value: ({ createdAt }) => createdAt, format: ({ createdAt }) => dateOf(createdAt) },
      { title: 'Actions', value: () => null, cell: userActions },
    ]}
  />
</section>

{#if users.length > 0}
  <section class="card stack" aria-label="Credentials">
    <h2>Tokens, sessions and invitations</h2>
    <DataTable
      label="Credentials"
      rows={users.flatMap(({ credentials }) => credentials)}
      columns={[
        { title: 'User', value: ({ user }) => user },
        { title: 'Kind', value: ({ kind }) => kind },
        { title: 'Id', value: ({ id }) => id },
        { title: 'Label', value: ({ label }) => label || null },
        { title: 'Made', value: ({ createdAt }) => createdAt, format: ({ createdAt }) => dateOf(createdAt) },
        { title: 'Expires', value: ({ expiresAt }) => expiresAt, format: ({ expiresAt }) => dateOf(expiresAt) },
        { title: 'Actions', value: () => null, cell: revoke },
      ]}
    />
  </section>
{/if}

{#if issued}
  <Dialog open title="New {issued.kind} for {issued.user}" width={680} onclose={() => (issued = undefined)}>
    <p>It is shown only now.{issued.kind === 'invitation' ? ' It works once, within a week.' : ''}</p>
    <div class="row">
      <input
        class="spacer mono"
        aria-label="Secret"
        readonly
        value={secretText}
        onfocus={({ currentTarget }) => currentTarget.select()}
      />
      <button onclick={() => copyText(secretText)}>Copy</button>
    </div>
  </Dialog>
{/if}

{#if removing}
  <Dialog open title="Remove {removing}?" onclose={() => (removing = undefined)}>
    <p>Their tokens, pages and jobs end at once. Their recordings stay.</p>
    {#snippet actions()}
      <button onclick={() => (removing = undefined)}>Cancel</button>
      <button class="primary" onclick={() => remove(removing!)}>Remove</button>
    {/snippet}
  </Dialog>
{/if}
