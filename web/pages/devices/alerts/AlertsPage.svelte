<script lang="ts">
  import { session } from '../../../core/session.svelte.ts';
  import AlertList from './AlertList.svelte';
  import RuleList from './RuleList.svelte';
  import WebhookForm from './WebhookForm.svelte';
</script>

<div class="card-page stack">
  <AlertList />
  <RuleList />
  {#if session.mayActAs('admin')}<WebhookForm />{/if}
</div>
