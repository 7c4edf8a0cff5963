/**
 * JSON for scripts. Typed arrays become plain ones, NaN becomes null, and a 64-bit integer that a double would round
 * becomes a string of digits.
 */
export function toPlainJson(message: unknown, indent?: number): string {
  function plain(this: Record<string, unknown>, key: string, value: unknown): unknown {
    // `this[key]` is the value before Buffer's own toJSON.
    const original = this[key];
    if (ArrayBuffer.isView(original)) return Array.from(original as Uint8Array);
    if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    return value;
  }
  return JSON.stringify(message ?? null, plain, indent);
}
