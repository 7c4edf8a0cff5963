<script lang="ts">
  import { connection } from '../core/connection.svelte.ts';
  import { devices } from '../core/state.ts';
  import AlertBadge from '../pages/devices/alerts/AlertBadge.svelte';
  import People from '../pages/team/People.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import { formatAddress } from '../core/address.ts';
  import CommandPalette from './CommandPalette.svelte';
  import { useCommands } from '../core/commands.svelte.ts';
  import { copyLink } from './copy-link.ts';
  import HelpDialog from './HelpDialog.svelte';
  import Keys from './Keys.svelte';
  import logo from './logo.svg?inline';
  import { mainPages, type Page } from './pages.ts';
  import { href, router } from '../core/router.svelte.ts';
  import { theme } from '../core/theme.svelte.ts';

  const { current }: { current?: Page } = $props();
  let helpOpen = $state(false);
  let paletteOpen = $state(false);

  const STATE_LABELS = {
    connecting: 'Connecting',
    open: 'Connected',
    stalled: 'Not answering',
    disconnected: 'Disconnected',
    denied: 'Signed out',
  };

  const status = $derived(connection.stalled ? 'stalled' : connection.state);

  const SIDE_PAGES = [
    { title: 'Alerts', path: ['devices', 'alerts'] },
    { title: 'Doctor', path: ['devices', 'doctor'] },
    { title: 'Team', path: ['team'] },
  ];

  /** Going back to a page finds it as it was left. */
  const lastViews = $state<Record<string, string>>({});
  $effect(() => {
    if (current) lastViews[current.id] = formatAddress(router.address);
  });
  function linkTo(page: Page): string {
    const staysHere = page === current && router.path.length > 1;
    return (!staysHere && lastViews[page.id]) || href([page.id]);
  }

  useCommands('General', [
    ...mainPages.map((page, index) => ({
      title: `Go to ${page.title}`,
      keys: [String(index + 1)],
      run: () => router.go(linkTo(page)),
    })),
    ...SIDE_PAGES.map(({ title, path }) => ({ title: `Go to ${title}`, run: () => router.go(href(path)) })),
    { title: 'Find a command', keys: ['Mod+K', 'Mod+Shift+P', '/'], run: () => (paletteOpen = true) },
    { title: 'Show keys and gestures', keys: ['?'], run: () => (helpOpen = true) },
    { title: 'Open a kernel or a recording', gesture: 'Drop its files' },
    { title: 'Copy a link to this view', run: copyLink },
    { title: 'Switch between light and dark', run: () => theme.toggle() },
  ]);
</script>

<header class="row">
  <span class="brand row"><img src={logo} alt="" width="20" height="20" />zescope</span>
  <nav aria-label="Pages">
    {#each mainPages as page (page.id)}
      <a href={linkTo(page)} aria-current={page === current ? 'page' : undefined}>{page.title}</a>
    {/each}
  </nav>
  <span class="spacer"></span>
  <AlertBadge />
  <!-- A run or a recording says for itself where it came from, which may be real hardware. -->
  {#if (current?.id === 'live' || current?.id === 'devices') && devices().some(({ simulated }) => simulated)}
    <span class="badge warning" title="Numbers from a simulated device come from a model, not from hardware.">
      Simulated GPU
    </span>
  {/if}
  <span class="state row small muted {status}" role="status">{STATE_LABELS[status]}</span>
  <People />
  <button class="quiet" onclick={() => (paletteOpen = true)}>Commands <Keys keys={['Mod+K']} /></button>
  <IconButton icon="link" label="Copy a link to this view" onclick={copyLink} />
  <IconButton
    icon={theme.name === 'dark' ? 'sun' : 'moon'}
    label="Switch between light and dark"
    onclick={() => theme.toggle()}
  />
  <IconButton icon="help" label="Keys and gestures" onclick={() => (helpOpen = true)} />
</header>
<HelpDialog bind:open={helpOpen} />
<CommandPalette bind:open={paletteOpen} />

<style>
  header {
    flex: none;
    gap: 6px;
    height: 40px;
    padding: 0 8px 0 12px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .brand {
    margin-right: 16px;
    font-size: 14px;
    font-weight: 650;
  }
  nav {
    display: flex;
    align-self: stretch;
  }
  a {
    display: flex;
    align-items: center;
    padding: 0 12px;
    color: var(--muted);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover,
  a[aria-current] {
    color: var(--text);
  }
  a[aria-current] {
    box-shadow: inset 0 -2px var(--accent);
  }
  .state {
    gap: 6px;
    margin: 0 8px;
  }
  .state::before {
    content: '';
    width: 7px;
    height: 7px;
    border: 1.5px solid var(--danger);
    border-radius: 50%;
  }
  .state.open::before {
    border-color: var(--good);
    background: var(--good);
  }
  @media (width < 860px) {
    .state,
    button {
      display: none;
    }
    header {
      flex-wrap: wrap;
      gap: 0 6px;
      height: auto;
    }
    nav {
      height: 40px;
    }
  }
  @media (width < 560px) {
    .brand {
      display: none;
    }
    a {
      padding: 0 8px;
    }
  }
</style>
