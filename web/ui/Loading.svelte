<script lang="ts">
  const { message = 'Loading' }: { message?: string } = $props();
</script>

<p class="muted" role="status">{message}…</p>

<style>
  /* It waits, so that quick loads do not flash. */
  p {
    margin: auto;
    padding: 24px;
    animation: appear 0.3s step-end;
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
