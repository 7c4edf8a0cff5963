import type { Component } from 'svelte';
import { prefetchRecording } from '../pages/recordings/prefetch.ts';

export interface Page {
  id: string;
  title: string;
  load: () => Promise<{ default: Component }>;
  /** Starts what a link to these parts below the page will need, while the page is starting. */
  prefetch?: (parts: string[]) => void;
}

/** Those that the header lists, in the order of their number keys. */
export const mainPages: Page[] = [
  { id: 'live', title: 'Live', load: () => import('../pages/live/LivePage.svelte') },
  { id: 'kernels', title: 'Kernels', load: () => import('../pages/kernels/KernelsPage.svelte') },
  {
    id: 'recordings',
    title: 'Recordings',
    load: () => import('../pages/recordings/RecordingsPage.svelte'),
    prefetch: ([id]) => prefetchRecording(id),
  },
  { id: 'devices', title: 'Devices', load: () => import('../pages/devices/DevicesPage.svelte') },
];

export const pages: Page[] = [
  ...mainPages,
  { id: 'team', title: 'Team', load: () => import('../pages/team/TeamPage.svelte') },
];
