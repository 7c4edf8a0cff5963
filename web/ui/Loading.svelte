<script lang="ts">
  const { message = 'Loading' }: { message?: string } = $props();
</script>

<p class="row muted" role="status">{message}…</p>

<style>
  /* It waits, so that quick loads do not flash. */
  p {
    margin: auto;
    padding: 24px;
    animation: appear 0.3s step-end;
  }
  p::before {
    content: '';
    width: 14px;
    height: 14px;
    border: 2px solid var(--border);
    border-top-color: var(--accent);
    border-radius: 50%;
  }
  @media (prefers-reduced-motion: no-preference) {
    p::before {
      animation: spin 1s steps(12) infinite;
    }
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
