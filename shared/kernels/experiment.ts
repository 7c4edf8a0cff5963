/** A variant of a kernel that was timed against the original, or why it was not. */
export interface Experiment {
  /** Those of the findings that it tests. */
  kinds: string[];
  /** What was changed, in the imperative. */
  change: string;
  /** `checked` means that only its outputs count, as the device is not a GPU. */
  outcome: 'measured' | 'checked' | 'unclear' | 'failed' | 'skipped';
  /** Why it gave no gain, as a clause. */
  reason?: string;
  /** The original's median time over the variant's. */
  speedup?: number;
  /** What the finding's gain was put at before. */
  bound?: number;
  originalNs?: number;
  variantNs?: number;
  /** Of the variant, each in turn with the original. */
  launches?: number;
  /** Against the original's, where they were compared. */
  outputs?: 'identical' | 'close' | 'different';
}
