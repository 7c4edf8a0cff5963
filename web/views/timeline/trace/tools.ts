// What only a trace needs, so that other timelines load none of it.
export { default as Arrows } from './Arrows.svelte';
export { default as Breakdown } from './Breakdown.svelte';
export { default as Links } from './Links.svelte';
export { default as Loader } from './Loader.svelte';
export { default as Search } from './Search.svelte';
