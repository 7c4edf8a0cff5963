<!-- @component The draft as it is compiled, with its probes. -->
<script lang="ts">
  import { getGeneratedSource } from '../../../../shared/api/kernels.ts';
  import { api } from '../../../core/api.ts';
  import { Task } from '../../../core/task.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import { copyText } from '../../../ui/files.ts';
  import Loading from '../../../ui/Loading.svelte';
  import Editor from '../editor/Editor.svelte';
  import { lab } from '../lab.svelte.ts';

  const TYPING_PAUSE_MS = 500;
  const generated = new Task<{ form: string; text: string }>();

  $effect(() => {
    const { probe, device } = lab.run.value ?? {};
    const form = device?.uuid === lab.device?.uuid ? probe?.form : undefined;
    const request = { launch: lab.launch, device: lab.device?.uuid, form };
    const timer = setTimeout(
      () => generated.run((signal) => api.call(getGeneratedSource, request, { signal })),
      TYPING_PAUSE_MS,
    );
    return () => clearTimeout(timer);
  });
</script>

{#if generated.error}
  <ErrorNotice error={generated.error} />
{:else if generated.value}
  {const { form, text } = $derived(generated.value)}
  <div class="toolbar">
    <span class="muted spacer">Your source with probes of the form <code>{form}</code>, for {lab.device?.name}.</span>
    <button onclick={() => copyText(text)}>Copy</button>
  </div>
  {#key text}<Editor {text} label="Generated source" />{/key}
{:else}
  <Loading message="Adding probes" />
{/if}
