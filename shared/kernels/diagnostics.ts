import type { Signature } from './signature.ts';

/** A compiler's message, at the user's own line. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
  /** A name in the launch's `files`. Null, like `line` and `column`, where the compiler gave no location. */
  file: string | null;
  line: number | null;
  column: number | null;
  /** How often the same message came. The location is that of the first. */
  count: number;
}

/** What might make a source build. */
export type Suggestion = { message: string } &
  /** Ask for a value to define the name as. */
  (
    | { kind: 'define'; name: string }
    /** Offer to define one of the names, as 1. */
    | { kind: 'choose'; names: string[]; file: string; line: number }
    /** Ask for this file. */
    | { kind: 'header'; name: string }
    /** The kernel lies under a condition that is false. `names` are the macros in it. */
    | { kind: 'hidden-kernel'; kernel: string; condition: string; names: string[]; file: string; line: number }
  );

/** The `details` of an error about a launch. */
export interface LaunchProblem {
  diagnostics?: Diagnostic[];
  suggestions?: Suggestion[];
  /** The field at fault, such as `global`, `local`, `timing`, `regions` or `args.n`. */
  field?: string;
}

export interface Inspection {
  /** Empty if the source does not build. */
  kernels: Signature[];
  diagnostics: Diagnostic[];
  suggestions: Suggestion[];
}
