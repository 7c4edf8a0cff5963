/** What the code that is being supplied can use. */
export interface Means {
  extensions: string[];
  /** The sub-group sizes to define functions for. */
  widths: number[];
  /** Every word of the source. */
  words: Set<string>;
}

/** Our OpenCL C for the functions of one extension. */
export interface Supplier {
  extension: string;
  /** Set if it only adds to an extension that the runtime has. */
  completes?: boolean;
  /** The macros of OpenCL C 3.0 that come with it. */
  features?: string[];
  /** The sub-group sizes that its functions are specified for, if they share their work among a sub-group. */
  widths?: number[];
  /** What makes this function callable, helpers first, or nothing if the extension has no function of that name. */
  define: (name: string, means: Means) => string[] | undefined;
}

export const vectorOf = (scalar: string, length: number | string): string =>
  scalar + (Number(length) > 1 ? length : '');

export const define = (head: string, ...lines: string[]): string =>
  `static __attribute__((overloadable)) ${head} {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;

/** The compiler may declare the name already, so ours has another. */
export const rename = (name: string): string => `#undef ${name}\n#define ${name} zescope_${name}\n`;
