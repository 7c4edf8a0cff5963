// Loaded while the first run goes on, which keeps these out of the first page load.
export { default as BeforeAfter } from './BeforeAfter.svelte';
export { default as Limit } from './Limit.svelte';
export { default as VerdictStrip } from './VerdictStrip.svelte';
