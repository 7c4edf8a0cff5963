/** An answer costs the server more than an update does, so one is asked for only after this much has been sent. */
const ASK_AFTER = { updates: 16, bytes: 64 * 1024 };
const MAX_UNANSWERED = 3;

/** Bounds what is on its way to a viewer. A socket's buffers would take minutes of updates without complaint. */
export class Backpressure {
  #updates = 0;
  #bytes = 0;
  #unanswered = 0;

  get hasRoom(): boolean {
    return this.#unanswered < MAX_UNANSWERED;
  }

  /** Counts a round of messages, and says whether its update is to ask for an answer. */
  count(bytes: number): boolean {
    this.#bytes += bytes;
    if (++this.#updates < ASK_AFTER.updates && this.#bytes < ASK_AFTER.bytes) return false;
    this.#updates = this.#bytes = 0;
    this.#unanswered++;
    return true;
  }

  acknowledge(): void {
    this.#unanswered = Math.max(0, this.#unanswered - 1);
  }
}
