<!-- @component Findings as buttons. The open one shows its evidence and advice. -->
<script lang="ts">
  import type { Finding } from '../../../shared/threads/finding.ts';
  import Icon from '../../ui/Icon.svelte';

  interface Props {
    findings: Finding[];
    isOpen: (finding: Finding) => boolean;
    onselect: (finding: Finding) => void;
  }
  const { findings, isOpen, onselect }: Props = $props();

  const TITLES: Record<string, string> = { 'simd-lanes': 'SIMD lanes' };
  const titleOf = ({ kind }: Finding): string =>
    TITLES[kind] ?? kind[0].toUpperCase() + kind.slice(1).replaceAll('-', ' ');
</script>

<ul aria-label="Findings">
  {#each findings as finding, index (index)}
    {const open = $derived(isOpen(finding))}
    <li class={[{ open }, finding.severity]}>
      <button aria-expanded={open} onclick={() => onselect(finding)}>
        <Icon name={open ? 'down' : 'right'} size={12} />
        <strong>{titleOf(finding)}</strong>
        <span>{finding.message}</span>
      </button>
      {#if open}
        <div class="evidence small">
          <dl>
            {#each finding.evidence as { label, value }, position (position)}
              <div>
                <dt class="muted">{label}</dt>
                <dd>{value}</dd>
              </div>
            {/each}
          </dl>
          {#if finding.advice}<p>{finding.advice}</p>{/if}
        </div>
      {/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    flex: none;
    max-height: 30%;
    margin: 0;
    padding: 0;
    overflow: auto;
    list-style: none;
  }
  li {
    --tone: var(--warning);
    --tone-soft: var(--warning-soft);
    border-bottom: 1px solid var(--border);
    box-shadow: inset 3px 0 var(--tone);
  }
  li.error {
    --tone: var(--danger);
    --tone-soft: var(--danger-soft);
  }
  li.open,
  li:hover {
    background: var(--tone-soft);
  }
  button {
    display: grid;
    grid-template-columns: auto auto 1fr;
    align-items: baseline;
    width: 100%;
    padding: 4px 12px 4px 10px;
    border: 0;
    background: none;
    text-align: left;
    white-space: normal;
  }
  strong {
    color: var(--tone);
  }
  .evidence {
    padding: 0 12px 6px 28px;
  }
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 0 16px;
  }
  dt,
  dd {
    display: inline;
  }
</style>
