<!-- @component Asks for a line of text, and stays open with it if saving fails. -->
<script lang="ts">
  import { Task } from '../../core/task.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorNotice from '../../ui/ErrorNotice.svelte';

  interface Props {
    title: string;
    label: string;
    initial?: string;
    maxlength: number;
    save: (text: string) => Promise<unknown>;
    onclose: () => void;
  }
  const { title, label, initial = '', maxlength, save, onclose }: Props = $props();
  // svelte-ignore state_referenced_locally
  let text = $state(initial);
  const saving = new Task<unknown>();
  const form = $props.id();

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await saving.run(() => save(text));
    if (!saving.error) onclose();
  }
</script>

<Dialog open {title} {onclose}>
  <form id={form} class="stack" {onsubmit}>
    <label>{label} <input class="spacer" required {maxlength} bind:value={text} /></label>
    <ErrorNotice error={saving.error} />
  </form>
  {#snippet actions()}
    <button onclick={onclose}>Cancel</button>
    <button class="primary" {form} disabled={saving.running}>Save</button>
  {/snippet}
</Dialog>
