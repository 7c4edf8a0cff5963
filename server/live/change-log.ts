const ENTRIES_KEPT = 256;

/** Remembers how far back in time each recent change reached, so that a viewer is sent only what changed. */
export class ChangeLog {
  readonly #entries: { revision: number; fromNs: number }[] = [];
  #forgotten = 0;

  add(revision: number, fromNs: number): void {
    this.#entries.push({ revision, fromNs });
    if (this.#entries.length > ENTRIES_KEPT) this.#forgotten = this.#entries.shift()!.revision;
  }

  /** Infinity if nothing changed after that revision, and -Infinity if it is too long ago to say. */
  earliestAfter(revision: number): number {
    if (revision < this.#forgotten) return -Infinity;
    let earliestNs = Infinity;
    for (let at = this.#entries.length - 1; at >= 0 && this.#entries[at].revision > revision; at--) {
      earliestNs = Math.min(earliestNs, this.#entries[at].fromNs);
    }
    return earliestNs;
  }
}
