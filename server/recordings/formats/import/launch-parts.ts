import type { Span } from '../../../../shared/model/sink.ts';
import type { ImportTarget } from './target.ts';

const lengthOf = ({ startNs, endNs }: Span<number>): number => endNs - startNs;

/** Joins a launch's parts on several tiles, which follow each other in a file, into one call as long as the longest. */
export class LaunchParts {
  readonly #target: ImportTarget;
  #open?: { id: string; longest: Span<number>; tiles: number };

  constructor(target: ImportTarget) {
    this.#target = target;
  }

  add(id: string, part: Span<number>): void {
    const open = this.#open;
    if (open?.id === id && open.longest.name === part.name) {
      open.tiles++;
      if (lengthOf(part) > lengthOf(open.longest)) open.longest = part;
    } else {
      this.finish();
      this.#open = { id, longest: part, tiles: 1 };
    }
  }

  finish(): void {
    if (!this.#open) return;
    const { longest, tiles } = this.#open;
    this.#target.span(tiles > 1 ? { ...longest, details: { ...longest.details, tiles } } : longest);
    this.#open = undefined;
  }
}
