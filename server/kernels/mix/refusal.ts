/** Why a kernel has no instruction mix. The message ends a sentence that names the kernel. */
export class Refusal extends Error {
  /** In the main file, where it is known. */
  line?: number;
}
