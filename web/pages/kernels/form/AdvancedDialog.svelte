<!-- @component The parts of a launch that few need. -->
<script lang="ts">
  import { parseInput } from '../../../../shared/protocol/endpoint.ts';
  import { messageOf } from '../../../../shared/base/errors.ts';
  import { launch } from '../../../../shared/kernels/launch.ts';
  import Dialog from '../../../ui/Dialog.svelte';
  import { lab } from '../lab.svelte.ts';

  const { onclose }: { onclose: () => void } = $props();
  const { content } = lab.draft;
  const errors = $state({ setup: '', expected: '' });

  const JSON_FIELDS = [
    {
      name: 'setup',
      title: 'Setup launches',
      empty: '[]',
      example: '[{ "kernel": "init", "global": "n", "args": { "a": "n" } }]',
    },
    { name: 'expected', title: 'Expected outputs', empty: '{}', example: '{ "c": "@c.npy" }' },
  ] as const;
  const initial = JSON_FIELDS.map(({ name }) =>
    Object.keys(content[name]).length > 0 ? JSON.stringify(content[name], null, 2) : '',
  );

  function setJson(name: 'setup' | 'expected', text: string): void {
    try {
      Object.assign(content, { [name]: parseInput(launch.shape[name], JSON.parse(text)) });
      errors[name] = '';
    } catch (error) {
      errors[name] = `Not applied: ${messageOf(error)}`;
    }
  }
</script>

<Dialog open title="More launch settings" width={560} {onclose}>
  <div class="facts">
    <label for="launch-title">Title</label>
    <input
      id="launch-title"
      maxlength="200"
      bind:value={() => content.title ?? '', (text) => (content.title = text || undefined)}
    />
    <label for="launch-options">Build options</label>
    <input id="launch-options" class="mono" placeholder="-cl-fast-relaxed-math" bind:value={content.options} />
    <label for="launch-include">Include folders</label>
    <input
      id="launch-include"
      class="mono"
      placeholder="include, common"
      value={content.include.join(', ')}
      onchange={({ currentTarget }) => (content.include = currentTarget.value.split(/\s*,\s*/).filter(Boolean))}
    />
    <label for="launch-seed">Seed of random fills</label>
    <input
      id="launch-seed"
      type="number"
      min="0"
      bind:value={() => content.seed, (seed) => (content.seed = seed ?? 0)}
    />
  </div>
  {#each JSON_FIELDS as { name, title, empty, example }, index (name)}
    <label for="launch-{name}">{title}, as JSON</label>
    <textarea
      id="launch-{name}"
      class="mono"
      rows="3"
      spellcheck="false"
      placeholder={example}
      aria-invalid={errors[name] !== ''}
      value={initial[index]}
      oninput={({ currentTarget }) => setJson(name, currentTarget.value.trim() || empty)}></textarea>
    <p class="small muted">{errors[name] || launch.shape[name].description}</p>
  {/each}
</Dialog>
