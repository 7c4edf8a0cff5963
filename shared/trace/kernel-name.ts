// A demangled kernel name can run to thousands of characters, of which a few words tell it from the others.

const MAX_LENGTH = 80;
/** Templates that only carry the kernel, which is their first argument. */
const WRAPPER = /^(Kernel\d?|device_kernel|kernel|RoundedRangeKernel\w*|__pf_kernel_wrapper)$/;
/** What the arguments of a generic kernel call the operation that it applies. */
const OPERATION = /\w+(Functor\w*|Ops?|_kernel(_\w+)?|Kernel\w*Impl|_functor|_impl)\b/g;
const PLUMBING = /^(gpu_\w*kernel\w*|[AB]?(Unary|Binary)Functor|ReduceOp|\w*[eE]lementwise\w*|OpaqueType)$/;
const GENERIC = /elementwise|reduce_?kernel|multi_?tensor_?apply/i;

/** Without whatever is in brackets of any kind. */
function outermost(name: string): string {
  let [depth, kept] = [0, ''];
  for (const mark of name) {
    if ('<({['.includes(mark)) depth++;
    else if ('>)}]'.includes(mark)) depth = Math.max(0, depth - 1);
    else if (depth === 0) kept += mark;
  }
  return kept;
}

/** The identifiers of a mangled name, each of which follows its length. */
function mangledWords(name: string): string[] {
  const words: string[] = [];
  const length = /(?<![ST])(?<!L[a-z]\d*)[1-9]\d*(?=[A-Za-z_])(?!_[A-Z_]|_$)|(?<=^_ZTS)\d+/g;
  for (let found = length.exec(name); found; found = length.exec(name)) {
    words.push(name.slice(length.lastIndex, (length.lastIndex += Number(found[0]))));
  }
  return words.filter((word) => !/^(sycl|_V1|cl|detail|handler|queue|(nd_)?item|id|_GLOBAL__N_1)$/.test(word));
}

function shorten(full: string): string {
  if (full.startsWith('_Z')) {
    const words = mangledWords(full).filter((word) => !WRAPPER.test(word));
    // Each lambda of a function but the first has a number, from 0.
    const lambda = /Ul.*?E(\d*)_/.exec(full);
    if (lambda && words.length > 0) return `${words[0]} lambda ${lambda[1] ? Number(lambda[1]) + 2 : 1}`;
    return words.slice(0, 4).join('::') || full;
  }
  const name = full.replace(/^(typeinfo name for |void )/, '').replaceAll('(anonymous namespace)::', '');
  if (!/::|<|\w\(.*\)$/.test(name) || /^(zeCommandList|clEnqueue|Mem(cpy|set) )/.test(name)) return name;
  const scopes = outermost(name)
    .replace(/ const\b/g, '')
    .split('::');
  const last = scopes.findLast((scope) => /^[\w ]+$/.test(scope) && scope !== 'operator')?.trim();
  if (!last) return name;
  const inner = name.slice(name.indexOf('<') + 1);
  if (WRAPPER.test(last) && inner !== name) {
    const carried = inner.replace(/^sycl::(_V1::)?(nd_)?item<[^>]*>, \d+, /, '');
    return shorten(/^\w+(?=[,>])/.exec(carried)?.[0] ?? carried.replace(/>[^>]*$/, '').replace(/^([^<(]*),.*/s, '$1'));
  }
  const lambda = /\{lambda\(.*?\)#(\d+)\}|'lambda(\d*)'/.exec(name);
  if (lambda && /^$|^operator|^'lambda/.test(scopes.at(-1)!.trim())) {
    return `${last} lambda ${lambda[1] ?? (lambda[2] ? Number(lambda[2]) + 2 : 1)}`;
  }
  const operation = GENERIC.test(last) && inner.match(OPERATION)?.find((word) => !PLUMBING.test(word) && word !== last);
  return operation ? `${last}<${operation}>` : last;
}

/** A name to show. Different kernels may share one, so it is never a key. */
export function shortKernelName(name: string): string {
  const short = shorten(name.slice(0, 4096).replace(/\[SIMD\d+ .*\]$/, ''));
  return short.length > MAX_LENGTH ? `${short.slice(0, MAX_LENGTH - 1)}…` : short;
}
