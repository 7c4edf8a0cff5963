// A demangled kernel name can run to thousands of characters, of which a few words tell it from the others.

const MAX_LENGTH = 80;
/** Templates that only carry the kernel, which is their first argument. */
const WRAPPER = /^(Kernel\d?|KernelFunctor|device_kernel|kernel|RoundedRangeKernel\w*|__pf_kernel_wrapper)$/;
/** What the arguments of a generic kernel call the operation that it applies. */
const OPERATION = /\w+(Functor\w*|Ops?|_kernel(_\w+)?|Kernel\w*Impl|_functor|_impl|_scalar)\b/g;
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

function firstArgument(list: string): string {
  let depth = 0;
  for (let at = 0; at < list.length; at++) {
    if ('<({['.includes(list[at])) depth++;
    else if (depth === 0 && ',>'.includes(list[at])) return list.slice(0, at).trim();
    else if ('>)}]'.includes(list[at])) depth--;
  }
  return list;
}

function withOperation(kernel: string, inner: string): string {
  const operation =
    GENERIC.test(kernel) && inner.match(OPERATION)?.find((word) => !PLUMBING.test(word) && word !== kernel);
  return operation ? `${kernel}<${operation}>` : kernel;
}

const SYCL_WORD = /^(sycl|_V1|cl|detail|handler|queue|(nd_)?item|id|_GLOBAL__N_1)$/;

/** Each identifier follows its length. Other numbers are in literals, substitutions and the endings of lambdas. */
function shortenMangled(name: string): string {
  const token = /L[a-z]n?\d+E|[ST][\dA-Z]?_|Ul|E(\d*)_|(\d+)/g;
  const words: string[] = [];
  let lambda: number | undefined;
  let namedAfterLambda = false;
  let firstName: string | undefined;
  for (let found = token.exec(name); found; found = token.exec(name)) {
    // Each lambda of a function but the first has a number, from 0.
    if (found[1] !== undefined) lambda ??= found[1] ? Number(found[1]) + 2 : 1;
    if (found[2] === undefined) continue;
    const word = name.slice(token.lastIndex, (token.lastIndex += Number(found[2])));
    if (SYCL_WORD.test(word) || WRAPPER.test(word)) continue;
    words.push(word);
    // Template arguments or the end of the qualified name follow all but a namespace.
    if (!/\d/.test(name.charAt(token.lastIndex))) firstName ??= word;
    namedAfterLambda = lambda !== undefined;
  }
  if (words.length === 0) return name;
  if (namedAfterLambda) return words.at(-1)!;
  firstName ??= words[0];
  return lambda === undefined ? withOperation(firstName, words.join(' ')) : `${firstName} lambda ${lambda}`;
}

function shorten(full: string): string {
  if (full.startsWith('_Z')) return shortenMangled(full);
  const name = full.replace(/^(typeinfo name for |&?\(?void )/, '').replaceAll('(anonymous namespace)::', '');
  if (!/::|<|\w\(.*\)$/.test(name) || /^(zeCommandList|clEnqueue|Mem(cpy|set) )/.test(name)) return name;
  const scopes = outermost(name)
    .replace(/ const\b/g, '')
    .split('::');
  const last = scopes.findLast((scope) => /^[\w ]+$/.test(scope) && scope !== 'operator')?.trim();
  if (!last) return name;
  const inner = name.slice(name.indexOf('<') + 1);
  if (WRAPPER.test(last) && inner !== name) {
    return shorten(firstArgument(inner.replace(/^sycl::(_V1::)?(nd_)?item<[^>]*>, \d+, /, '')));
  }
  const lambda = /\{lambda\(.*?\)#(\d+)\}|'lambda(\d*)'/.exec(name);
  if (lambda && /^$|^operator|^'lambda/.test(scopes.at(-1)!.trim())) {
    return `${last} lambda ${lambda[1] ?? (lambda[2] ? Number(lambda[2]) + 2 : 1)}`;
  }
  return withOperation(last, inner);
}

/** A name to show. Different kernels may share one, so it is never a key. */
export function shortKernelName(name: string): string {
  // unitrace adds the launch's shape, which tells its rows for one kernel apart.
  const [shape] = /\[SIMD\d+ [^[\]]{1,80}\]$/.exec(name) ?? [''];
  const short = shorten(name.slice(0, Math.min(4096, name.length - shape.length)));
  return (short.length > MAX_LENGTH ? `${short.slice(0, MAX_LENGTH - 1)}…` : short) + shape;
}
