import type { View } from './view.ts';

export interface Confinement {
  view: View;
  /** Closed even where it lies inside something that is in view. */
  dataDir: string;
  /** The only folders that it can write and that outlive it. */
  folder: string;
  cache?: string;
}

/** One way to confine a process. */
export interface Backend {
  name: 'bubblewrap' | 'Landlock';
  /** `prefix` goes before the command, and `home` is the home folder that the command then has. */
  confine: (confinement: Confinement) => { prefix: string[]; home: string };
}
