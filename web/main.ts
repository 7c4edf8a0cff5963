import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { mount } from 'svelte';
import { api } from './core/api.ts';
import { connection } from './core/connection.svelte.ts';
import App from './shell/App.svelte';
import { pages } from './shell/pages.ts';
import { router } from './core/router.svelte.ts';

api.signInFromAddress();

// These requests are answered while the shell is being drawn.
const [first, ...parts] = router.path;
const page = pages.find(({ id }) => id === first);
void connection.open();
// The shell loads it too, and reports a failure.
page?.load().catch(() => {});
page?.prefetch?.(parts);

mount(App, { target: document.body });
