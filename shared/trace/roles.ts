// What a span is, from the names that runtimes and frameworks use.
import type { SpanRole } from '../model/sink.ts';

const RUNTIME_CALL = /^((ze|zex|zet|cl|ur|pi|cu|cuda|hip)[A-Z]|piext|__cuda)/;
const HOST_COMMUNICATION =
  /^(P?MPI_(?!Init|Finalize|Comm_|Wtime|Type_|Get_)|(gloo|xccl|ccl|oneCCL|oneccl_bindings_for_pytorch):)/;

/** The first that matches decides. */
const CALLS: [SpanRole, RegExp][] = [
  ['wait', /Synchronize|^(cl|ur|pi)\w*(Finish|WaitForEvents)$|^(ur|pi)Events?Wait$|^(cuda|cu|hip)Memcpy(?!.*Async)/],
  ['compile', /Module(Create|Load|DynamicLink)|LibraryLoad|Program(Build|Compile|Link)|(Build|Compile|Link)Program/],
  ['call', /Barrier|Marker|EventsWait|(Signal|WaitOn)Event|EventReset|Timestamp|MetricQuery|HostFunc/],
  ['launch', /Launch|Mem(cpy|set)|Enqueue|CommandList(Immediate)?Append|ExecuteCommandLists/],
  ['allocate', /Alloc|Malloc|Free|CreateBuffer|ReleaseMemObject|HostRegister/],
];

/** Undefined for what is no call of Level Zero, OpenCL, the Unified Runtime, CUDA, HIP, MPI or a collective library. */
export function roleOfCall(name: string): SpanRole | undefined {
  if (HOST_COMMUNICATION.test(name)) return 'communication';
  if (!RUNTIME_CALL.test(name)) return undefined;
  // The Intercept Layer says which copies and maps block.
  if (/^clEnqueue(?!NDRange|Task)\w+\( .*\bblocking \)$/.test(name)) return 'wait';
  // Some tracers add the kernel's name, which says nothing of the call.
  const [call] = /^\w+/.exec(name)!;
  return CALLS.find(([, pattern]) => pattern.test(call))?.[0] ?? 'call';
}

/** For a stretch that a program or its framework marked. unitrace puts the ITT domain before the name. */
export function roleOfRange(name: string): SpanRole {
  if (/^(\w+::)?(ProfilerStep#\d+|(train(ing)?[ _]?)?(step|iter(ation)?)[ #_:-]*\d*)$/i.test(name)) return 'step';
  if (/^(PyTorch::)?(aten|autograd|c10d|torch|prims)::|^dnnl::/.test(name)) return 'operator';
  // emit_itt marks autograd's nodes as it does the program's ranges.
  if (/^(PyTorch::)?[A-Z]\w*Backward\d$/.test(name)) return 'operator';
  // torch.compile marks its phases so.
  if (name.endsWith('(dynamo_timed)')) return 'compile';
  return HOST_COMMUNICATION.test(name) ? 'communication' : 'range';
}

/** PyTorch marks these itself. Inside a range of the program's, it is that one's name which its author knows. */
export const isFrameworkRange = (name: string): boolean =>
  /^(enumerate\(DataLoader\)#|Optimizer\.\w+#|DistributedDataParallel\.|(nccl|FSDP):|Torch-Compiled |## Call )/.test(
    name,
  );

export const isCollectiveKernel = (name: string): boolean => /^(void )?([nrx]ccl|oneccl|ccl::)/i.test(name);

const CALL_ROLES = new Set<unknown>(['launch', 'wait', 'compile', 'allocate', 'communication', 'call']);
export const isCall = (role: SpanRole | '' | undefined): boolean => CALL_ROLES.has(role);
