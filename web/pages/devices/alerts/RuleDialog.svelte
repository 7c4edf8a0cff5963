<script lang="ts">
  import { untrack } from 'svelte';
  import { formatCondition } from '../../../../shared/alerts/condition-text.ts';
  import {
    MAX_FOR_MS,
    operatorWords,
    type Condition,
    type Operator,
    type Rule,
  } from '../../../../shared/alerts/rule.ts';
  import { addRule, replaceRule } from '../../../../shared/api/alerts.ts';
  import { getTimeline } from '../../../../shared/api/timeline.ts';
  import { alertLimits } from '../../../../shared/base/limits.ts';
  import { isLimitBand } from '../../../../shared/model/series.ts';
  import { LIVE } from '../../../../shared/protocol/messages.ts';
  import { api } from '../../../core/api.ts';
  import { devices } from '../../../core/state.ts';
  import { Task, load } from '../../../core/task.svelte.ts';
  import { deviceTitle } from '../../../core/device-names.ts';
  import Dialog from '../../../ui/Dialog.svelte';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';

  const { rule, onclose }: { rule?: Rule; onclose: () => void } = $props();
  const id = $props.id();
  const original = untrack(() => rule);

  /** Every condition's fields, so that trying another kind loses nothing. */
  const form = $state({
    type: 'threshold' as Condition['type'],
    series: 'GPU temperature',
    operator: '>' as Operator,
    ...{ value: 90, hysteresis: 3, by: 5, forMs: 0 },
    ...original?.condition,
    ...{ beforeSeconds: 10, afterSeconds: 10, ...original?.save },
    name: original && original.name !== formatCondition(original.condition) ? original.name : '',
    device: original?.device,
    tile: original?.tile,
    saves: original?.save !== undefined,
  });

  const index = load((signal) => api.call(getTimeline, { source: LIVE }, { signal }));
  const units = $derived(
    new Map(index.value?.series.filter((series) => !isLimitBand(series)).map(({ name, unit }) => [name, unit])),
  );
  const unit = $derived(units.get(form.series) ?? '');
  const tiles = $derived(devices().find(({ uuid }) => uuid === form.device)?.tiles ?? 1);
  const saving = new Task<Rule>();

  const aboveZero = (input: HTMLInputElement): void =>
    input.setCustomValidity(form.by > 0 ? '' : 'Give an amount above 0.');

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const { name, device, tile, saves, beforeSeconds, afterSeconds, ...condition } = form;
    const around = saves ? { beforeSeconds, afterSeconds } : undefined;
    const spec = {
      name,
      device,
      tile: tiles > 1 ? tile : undefined,
      save: around,
      condition,
      enabled: original?.enabled,
    };
    if (
      await saving.run(() => (original ? api.call(replaceRule, { ...spec, id: original.id }) : api.call(addRule, spec)))
    )
      onclose();
  }
</script>

<Dialog open title={original ? 'Edit the rule' : 'Add a rule'} {onclose}>
  <form {id} onsubmit={save}>
    <label for="{id}-type">When</label>
    <select id="{id}-type" bind:value={form.type}>
      <option value="threshold">a series passes a value</option>
      <option value="change">a series changes by an amount</option>
      <option value="throttling">a device throttles</option>
      <option value="device-lost">a device is lost</option>
    </select>

    {#if form.type === 'threshold' || form.type === 'change'}
      <label for="{id}-series">Series</label>
      <input
        id="{id}-series"
        list="{id}-names"
        title="A name, with * for any text"
        required
        maxlength="256"
        pattern=".*\S.*"
        bind:value={form.series}
      />
      <datalist id="{id}-names">
        {#each units.keys() as name (name)}<option value={name}></option>{/each}
      </datalist>
    {/if}
    {#if form.type === 'threshold'}
      <select aria-label="Operator" bind:value={form.operator}>
        {#each Object.entries(operatorWords) as [operator, words] (operator)}<option value={operator}>
            is {words}
          </option>{/each}
      </select>
      <span class="row">
        <input aria-label="Value" type="number" step="any" required bind:value={form.value} />{unit}
      </span>
      <label for="{id}-hysteresis">Hysteresis</label>
      <span class="row">
        <input id="{id}-hysteresis" type="number" min="0" step="any" required bind:value={form.hysteresis} />{unit}
        <span class="muted small">back past the value ends the alert</span>
      </span>
    {:else if form.type === 'change'}
      <label for="{id}-by">By</label>
      <span class="row">
        <input id="{id}-by" type="number" min="0" step="any" required {@attach aboveZero} bind:value={form.by} />{unit}
      </span>
    {/if}
    {#if form.type === 'threshold' || form.type === 'throttling'}
      <label for="{id}-for">For at least</label>
      <span class="row">
        <input id="{id}-for" type="number" min="0" max={MAX_FOR_MS} required bind:value={form.forMs} />ms
      </span>
    {/if}

    <label for="{id}-device">On</label>
    <span class="row">
      <select id="{id}-device" bind:value={form.device}>
        <option value={undefined}>Every device</option>
        {#each devices().filter(({ unavailable }) => !unavailable.telemetry) as device (device.uuid)}
          <option value={device.uuid}>{deviceTitle(device)}</option>
        {/each}
      </select>
      {#if tiles > 1}
        <select aria-label="Tile" bind:value={form.tile}>
          <option value={undefined}>Every tile</option>
          {#each { length: tiles }, tile (tile)}<option value={tile}>Tile {tile}</option>{/each}
        </select>
      {/if}
    </span>

    <label class="row"><input type="checkbox" bind:checked={form.saves} />Save a recording</label>
    <span class="row">
      {#each [['beforeSeconds', 'before'], ['afterSeconds', 'after']] as const as [field, word] (field)}
        <label class="row">
          <input
            type="number"
            min="0"
            max={alertLimits.savedSeconds}
            required
            disabled={!form.saves}
            bind:value={form[field]}
          />
          s {word}
        </label>
      {/each}
    </span>

    <label for="{id}-name">Name</label>
    <input id="{id}-name" maxlength="200" placeholder={formatCondition(form)} bind:value={form.name} />
  </form>
  <ErrorNotice error={saving.error} />

  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" form={id} disabled={saving.running}>Save</button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 8px 12px;
    align-items: center;
  }
  span.row {
    flex-wrap: wrap;
  }
  input[type='number'] {
    width: 6em;
  }
  select {
    flex: 1;
    min-width: 0;
  }
</style>
