/** What an import left out or assumed. Each kind is said once, with how often it happened. */
export class Warnings {
  readonly #byKind = new Map<string, { message: string; count: number }>();

  add(kind: string, message: string): void {
    const earlier = this.#byKind.get(kind);
    if (earlier) earlier.count++;
    else this.#byKind.set(kind, { message, count: 1 });
  }

  /** For what is true of the whole file. */
  once(kind: string, message: string): void {
    if (!this.#byKind.has(kind)) this.add(kind, message);
  }

  list(): string[] {
    return [...this.#byKind.values()].map(({ message, count }) =>
      count > 1 ? `${message} This happened ${count} times.` : message,
    );
  }
}

/** Enough of a file's text to find it by. */
export function excerpt(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
