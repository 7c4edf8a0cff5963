/** How often neighbouring lanes' addresses lay this far apart. */
export interface Stride {
  /** 0 if they named one address, and null if no distance held for half of them. */
  bytes: number | null;
  /** Of the issues that had at least two active lanes, from 0 to 1. */
  share: number;
}

/** How much an atomic's lanes queue for the same address. */
export interface Contention {
  /** The most lanes of one issue that named one address, on average. 1 means that none met. */
  lanesPerAddress: number;
  /** Distinct ones, in the work-groups that ran. */
  addresses: number;
  /** The share of those groups' operations that went to the busiest address. */
  hottestShare: number;
}

/** One read, write or atomic in the source. Its counts are for the whole launch. */
export interface MixAccess {
  /** 0 if the kernel is defined in a header. */
  line: number;
  /** In the line as it is after preprocessing. 0 for code from a header. */
  column: number;
  direction: 'read' | 'write' | 'atomic';
  /** Constant memory counts as global. A private access is listed only if its index differs between lanes. */
  space: 'global' | 'local' | 'private';
  /** A block is read or written by the sub-group as a whole. */
  form: 'plain' | 'generic' | 'block' | 'image';
  /** The argument or variable that it touched first. */
  buffer: string;
  /** By sub-groups. */
  issues: number;
  /** Active lanes, summed over the issues. */
  lanes: number;
  bytes: number;
  /** The commonest, first. Empty for a block, or if no two lanes were ever active together. */
  strides: Stride[];
  /** The 64-byte lines of global memory that it touched, summed over the issues. */
  cacheLines: number;
  cacheLinesNeeded: number;
  /** The same in 32-byte sectors, which NVIDIA's GPUs move. */
  sectors: number;
  /** Issues that touched at least twice the lines needed, and two more. */
  uncoalesced: number;
  /** Extra passes over local memory. */
  bankConflicts: number;
  contention?: Contention;
}

/** A stride that holds for less than this share of an access's issues goes unnamed. */
const MINOR_SHARE = 0.05;

/** In bytes, ascending, of the regular ones that matter. */
export function mainStrides({ strides }: MixAccess, most = 4): number[] {
  const regular = strides.flatMap(({ bytes, share }) => (bytes === null || share < MINOR_SHARE ? [] : bytes));
  return regular.slice(0, most).sort((a, b) => a - b);
}

/** Empty if most issues follow no stride. */
export const regularStrides = (access: MixAccess): number[] =>
  access.strides[0]?.bytes === null ? [] : mainStrides(access);

/** For a table. */
export function formatStrides(access: MixAccess): string {
  if (access.strides.length === 0) return '';
  return access.strides[0].bytes === null || mainStrides(access).length === 0
    ? 'irregular'
    : `${mainStrides(access).join(', ')} B`;
}

/** Such as "generic write". */
export const accessKind = ({ form, direction }: MixAccess): string =>
  form === 'plain' ? direction : `${form} ${direction}`;
