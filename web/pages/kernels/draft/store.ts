// Drafts are written to the browser's storage at every change, so that neither a reload nor another file loses one.
import type { Content } from './content.ts';

const PREFIX = 'zescope.draft.';
const VERSION = 1;
const MAX_KEPT = 40;

export interface SavedDraft {
  id: string;
  savedMs: number;
  content: Content;
  /** The stored run that it was last run as, or opened from. */
  run?: string;
  /** What was filled in for the source's other kernels, by their names. */
  otherForms?: Record<string, Partial<Content>>;
}

export class DraftStore {
  readonly #storage: Storage;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  /** Newest first. */
  list(): SavedDraft[] {
    return Array.from({ length: this.#storage.length }, (_, index) => this.#storage.key(index)!)
      .flatMap((key) => (key.startsWith(PREFIX) ? this.#read(key) : []))
      .sort((a, b) => b.savedMs - a.savedMs);
  }

  /** False if the browser has no room for it. */
  save(draft: SavedDraft): boolean {
    try {
      this.#storage.setItem(PREFIX + draft.id, JSON.stringify({ version: VERSION, ...draft }));
      return true;
    } catch {
      return false;
    }
  }

  remove(id: string): void {
    this.#storage.removeItem(PREFIX + id);
  }

  /** Drops copies of newer drafts, and the oldest past the limit. */
  tidy(): void {
    const seen = new Set<string>();
    for (const { id, content } of this.list()) {
      const text = JSON.stringify(content);
      if (seen.has(text) || seen.size >= MAX_KEPT) this.remove(id);
      else seen.add(text);
    }
  }

  #read(key: string): SavedDraft[] {
    try {
      const { version, ...draft } = JSON.parse(this.#storage.getItem(key)!) as SavedDraft & { version: number };
      return version === VERSION ? [draft] : [];
    } catch {
      return [];
    }
  }
}
