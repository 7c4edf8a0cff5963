<script lang="ts">
  import { formatCondition } from '../../../../shared/alerts/condition-text.ts';
  import type { Rule } from '../../../../shared/alerts/rule.ts';
  import { addRule, removeRule, replaceRule, rulesTopic } from '../../../../shared/api/alerts.ts';
  import { api } from '../../../core/api.ts';
  import { topic } from '../../../core/state.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import { locationLabel, tileSuffix } from '../../../core/device-names.ts';
  import { session } from '../../../core/session.svelte.ts';
  import DataTable from '../../../ui/DataTable.svelte';
  import Stacked from '../Stacked.svelte';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import IconButton from '../../../ui/IconButton.svelte';
  import { toasts } from '../../../ui/toasts.svelte.ts';
  import RuleDialog from './RuleDialog.svelte';

  const isAdmin = $derived(session.mayActAs('admin'));
  const change = new Task<Rule>();
  let editing = $state.raw<{ rule?: Rule }>();

  async function remove(rule: Rule): Promise<void> {
    if (!(await change.run(() => api.call(removeRule, rule)))) return;
    toasts.show(`Removed “${rule.name}”.`, {
      action: { label: 'Undo', run: () => void change.run(() => api.call(addRule, rule)) },
    });
  }

  const scopeOf = ({ device, tile }: Rule): string =>
    device === undefined ? `All devices${tileSuffix(tile)}` : locationLabel({ device, tile });

  const savesOf = ({ save }: Rule): string =>
    save ? `${save.beforeSeconds} s before, ${save.afterSeconds} s after` : '';
</script>

{#snippet ruleName({ name }: Rule)}<strong>{name}</strong>{/snippet}

{#snippet power({ enabled }: Rule)}<span class={['badge', { good: enabled }]}>{enabled ? 'On' : 'Off'}</span>{/snippet}

{#snippet actions(rule: Rule)}
  <span class="row">
    <button onclick={() => change.run(() => api.call(replaceRule, { ...rule, enabled: !rule.enabled }))}>
      Turn {rule.enabled ? 'off' : 'on'}
    </button>
    <IconButton icon="edit" label="Edit {rule.name}" onclick={() => (editing = { rule })} />
    <IconButton icon="trash" label="Remove {rule.name}" onclick={() => remove(rule)} />
  </span>
{/snippet}

<section class="card stack" aria-label="Rules">
  <div class="row">
    <h2 class="spacer">Rules</h2>
    {#if isAdmin}<button class="primary" onclick={() => (editing = {})}>Add a rule</button>{:else}<span class="muted">
        An admin can change them.
      </span>{/if}
  </div>
  <ErrorNotice error={change.error} />
  <Stacked>
    <DataTable
      label="Rules"
      rows={topic(rulesTopic)}
      empty="There are no rules."
      columns={[
        { title: 'Name', value: ({ name }) => name, cell: ruleName },
        { title: 'Condition', value: ({ condition }) => formatCondition(condition) },
        { title: 'Devices', value: scopeOf },
        { title: 'Saves', value: savesOf },
        { title: 'State', value: ({ enabled }) => Number(enabled), cell: power },
        ...(isAdmin ? [{ title: 'Actions', value: () => null, cell: actions }] : []),
      ]}
    />
  </Stacked>
</section>

{#if editing}<RuleDialog rule={editing.rule} onclose={() => (editing = undefined)} />{/if}
