<script lang="ts">
  import { getWebhook, setWebhook, testWebhook } from '../../../../shared/api/alerts.ts';
  import { api } from '../../../core/api.ts';
  import { Task, load } from '../../../core/task.svelte.ts';
  import ErrorNotice from '../../../ui/ErrorNotice.svelte';
  import { toasts } from '../../../ui/toasts.svelte.ts';

  const setting = load((signal) => api.call(getWebhook, {}, { signal }));
  const trial = new Task<object>();
  let form = $state<HTMLFormElement>();
  let url = $derived(setting.value?.url ?? '');

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const saved = await setting.run(() => api.call(setWebhook, { url: url.trim() || null }));
    if (saved) toasts.show(saved.url ? 'Alerts go to this webhook now.' : 'Alerts go to no webhook now.');
  }

  async function sendTest(): Promise<void> {
    if (!form?.reportValidity()) return;
    const unsaved = url.trim() === setting.value?.url ? undefined : url.trim();
    if (await trial.run((signal) => api.call(testWebhook, { url: unsaved }, { signal })))
      toasts.show(`The webhook took a test message.${unsaved ? ' Save its URL to send alerts there.' : ''}`);
  }
</script>

{#if setting.value}
  <section class="card stack" aria-label="Webhook">
    <h2>Webhook</h2>
    <p class="muted">Alerts are posted to this URL as JSON. Leave it empty to post none.</p>
    <form class="row" onsubmit={save} bind:this={form}>
      <input
        class="spacer"
        type="url"
        aria-label="Webhook URL"
        maxlength="2048"
        pattern="[Hh][Tt][Tt][Pp][Ss]?://.+"
        title="It starts with http:// or https://."
        placeholder="https://…"
        readonly={setting.value.fixed}
        bind:value={url}
      />
      {#if setting.value.fixed}<span class="muted">Set when the server was started.</span>{:else}<button>
          Save
        </button>{/if}
      <button type="button" disabled={!url.trim() || trial.running} onclick={sendTest}>Send a test</button>
    </form>
    <ErrorNotice error={setting.error ?? trial.error} />
  </section>
{:else}
  <ErrorNotice error={setting.error} />
{/if}

<style>
  form {
    flex-wrap: wrap;
  }
  input {
    flex-basis: 260px;
  }
</style>
