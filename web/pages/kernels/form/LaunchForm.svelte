<!-- @component The NDRange, and a field for each parameter and define. -->
<script lang="ts">
  import type { Parameter } from '../../../../shared/kernels/signature.ts';
  import { session } from '../../../core/session.svelte.ts';
  import IconButton from '../../../ui/IconButton.svelte';
  import { sizesText } from '../draft/content.ts';
  import { lab } from '../lab.svelte.ts';
  import AdvancedDialog from './AdvancedDialog.svelte';
  import Field from './Field.svelte';
  import SyntaxDialog from './SyntaxDialog.svelte';

  type Shown = Pick<Parameter, 'name' | 'declared' | 'kind'>;

  const content = $derived(lab.draft.content);
  /** Until the signature is known, which for a viewer is never, the launch's own arguments stand in. */
  const parameters: Shown[] = $derived(
    lab.signature?.parameters ?? Object.keys(content.args).map((name) => ({ name, declared: '', kind: 'value' })),
  );
  let dialog = $state<'advanced' | 'syntax'>();

  const PLACEHOLDERS = {
    value: 'value',
    buffer: 'COUNT[:FILL] or @FILE',
    local: 'COUNT',
    image: 'SIZES[:FORMAT][:FILL]',
    sampler: 'nearest,clamp_to_edge',
    unsupported: 'not supported',
  };
  const FILLS = ['random', 'random(0,100)', 'iota', '1'];

  const FORMATS = ['rgba_float', 'rgba_half', 'rgba_unorm8', 'r_float', 'rgba_uint8', 'rgba_int32'];
  const SAMPLERS = ['nearest,clamp_to_edge', 'nearest,clamp', 'linear,clamp_to_edge', 'linear,repeat,normalized'];

  function argumentText(name: string): string {
    const value = content.args[name] ?? '';
    return typeof value === 'string' ? value : JSON.stringify(value);
  }

  function offersFor({ kind, name }: Shown): string[] {
    const [count] = argumentText(name).split(':');
    if (kind === 'sampler') return SAMPLERS;
    if (kind === 'image') return count ? FORMATS.map((format) => `${count}:${format}`) : [];
    if (kind !== 'buffer') return [];
    const fills = /^[^@]/.test(count) ? FILLS.map((fill) => `${count}:${fill}`) : [];
    return [...fills, ...Object.keys(lab.draft.data).map((file) => `@${file}`)];
  }

  function chooseKernel(name: string): void {
    content.kernel = name;
    lab.fillForm();
  }

  function addDefine({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const [, name, value = '1'] =
      /^\s*(?:-D\s*)?([A-Za-z_]\w*(?:\([\w\s,.]*\))?)\s*(?:=(.*))?$/.exec(input.value) ?? [];
    input.setCustomValidity(name || input.value === '' ? '' : 'Write NAME or NAME=VALUE.');
    if (!input.reportValidity() || !name) return;
    content.defines[name] = value.trim();
    input.value = '';
  }
</script>

<section aria-label="Launch">
  <div class="head row">
    <h2 class="eyebrow">Launch</h2>
    {#if lab.kernels.length > 1}
      <select aria-label="Kernel" bind:value={() => lab.signature?.name ?? '', chooseKernel}>
        {#each lab.kernels as { name } (name)}<option>{name}</option>{/each}
      </select>
    {:else}
      <code class="truncate">{lab.signature?.name ?? content.kernel}</code>
    {/if}
    <span class="spacer"></span>
    <button class="quiet" onclick={() => (dialog = 'advanced')}>
      More{#if content.options || content.setup.length > 0 || Object.keys(content.expected).length > 0}<span
          class="badge accent"
        >
          set
        </span>{/if}
    </button>
    <IconButton icon="help" label="Argument syntax" onclick={() => (dialog = 'syntax')} />
  </div>
  <div class="fields">
    {#if lab.signature || parameters.length > 0}
      <Field
        label="Global size"
        field="global"
        wide
        placeholder="work-items, such as n or 1024,1024"
        bind:value={() => sizesText(content.global), (text) => (content.global = text)}
      />
      <Field
        label="Local size"
        field="local"
        note="in a work-group"
        placeholder="automatic"
        bind:value={() => sizesText(content.local), (text) => (content.local = text || undefined)}
      />
      {#each parameters as parameter (parameter.name)}
        {const { name, declared, kind } = $derived(parameter)}
        <Field
          label={name}
          field="args.{name}"
          note={declared.replace('__', '')}
          placeholder={PLACEHOLDERS[kind]}
          offers={offersFor(parameter)}
          bind:value={() => argumentText(name), (text) => (content.args[name] = text)}
        />
      {/each}
      {#if lab.signature?.timesItself || content.timing}
        <Field
          label="Timing buffer"
          field="timing"
          note="the kernel’s own records"
          placeholder="info, t:cycles, t:start,end or a:start,b:end"
          bind:value={() => content.timing ?? '', (text) => (content.timing = text || undefined)}
        />
      {/if}
    {:else}
      <p class="muted small">
        {session.whyNot('build kernels') ??
          (lab.inspection.running ? 'Reading the signature…' : 'The arguments appear here once the source builds.')}
      </p>
    {/if}
    {#each Object.keys(content.defines) as name (name)}
      <Field
        label="-D {name}"
        field="defines.{name}"
        bind:value={() => String(content.defines[name]), (text) => (content.defines[name] = text)}
      />
      <span class="remove">
        <IconButton icon="close" label="Remove {name}" onclick={() => delete content.defines[name]} />
      </span>
    {/each}
    <label class="add muted" for="new-define">Add a define</label>
    <input
      id="new-define"
      class="mono"
      placeholder="NAME=VALUE"
      autocomplete="off"
      spellcheck="false"
      onchange={addDefine}
    />
  </div>
</section>

{#if dialog === 'advanced'}<AdvancedDialog onclose={() => (dialog = undefined)} />{/if}
{#if dialog === 'syntax'}<SyntaxDialog onclose={() => (dialog = undefined)} />{/if}

<style>
  section {
    display: flex;
    flex: none;
    flex-direction: column;
    max-height: 42%;
    border-top: 1px solid var(--border);
    background: var(--background);
  }
  .head {
    padding: 3px 8px 1px 12px;
  }
  .fields {
    display: grid;
    grid-template-columns: fit-content(30%) minmax(0, 3fr) minmax(0, 2fr);
    align-items: center;
    gap: 3px 8px;
    padding: 2px 12px 8px;
    overflow: auto;
  }
  .fields > p {
    grid-column: 1 / -1;
  }
  .add {
    grid-column: 1;
  }
  input,
  .remove :global(button) {
    min-width: 0;
    min-height: 23px;
  }
</style>
