import type { Component } from 'svelte';

const pages = import.meta.glob<Component>(
  '../{live,kernels,recordings,devices}/{Live,Kernels,Recordings,Devices}Page.svelte',
  { import: 'default' },
);

export interface Place {
  id: string;
  title: string;
  load: () => Promise<Component>;
}

export const places: Place[] = ['Live', 'Kernels', 'Recordings', 'Devices'].map((title) => {
  const id = title.toLowerCase();
  return { id, title, load: async () => pages[`../${id}/${title}Page.svelte`]() };
});
