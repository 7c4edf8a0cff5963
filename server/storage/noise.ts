const SAMPLES = 128;
/** So many random bytes take 101 different values, give or take 4. */
const LEAST_VARIETY = 90;
const [VALUE_SEEN, STEP_SEEN] = [1, 2];

const seen = new Uint8Array(256);

/** Judges by a sample, in which both the bytes and the steps between them must vary: a clock's bytes vary too. */
export function looksRandom(bytes: Uint8Array): boolean {
  const stride = Math.floor(bytes.length / SAMPLES);
  if (stride < 2) return false;
  seen.fill(0);
  let [values, steps] = [0, 0];
  for (let at = 0; at < SAMPLES * stride; at += stride) {
    const value = bytes[at];
    const step = (bytes[at + 1] - value) & 0xff;
    values += Number(!(seen[value] & VALUE_SEEN));
    seen[value] |= VALUE_SEEN;
    steps += Number(!(seen[step] & STEP_SEEN));
    seen[step] |= STEP_SEEN;
  }
  return Math.min(values, steps) >= LEAST_VARIETY;
}
