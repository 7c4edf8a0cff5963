<script lang="ts">
  import { session } from '../team/session.svelte.ts';
  import AlertList from './AlertList.svelte';
  import RuleList from './RuleList.svelte';
  import WebhookForm from './WebhookForm.svelte';
</script>

<div class="panel stack">
  <AlertList />
  <RuleList />
  {#if session.mayActAs('admin')}<WebhookForm />{/if}
</div>

<style>
  .panel {
    flex: 1;
    min-height: 0;
    padding: 12px;
    gap: 12px;
    overflow: auto;
  }
</style>
