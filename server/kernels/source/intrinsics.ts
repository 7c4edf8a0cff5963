// Intel's ten profiling intrinsics, and what stands for them on other devices.
import type { Dialect, KernelDevice } from '../../../shared/kernels/device.ts';
import { hasDualSubslices } from '../../../shared/kernels/ip-version.ts';

const PROTOTYPES = {
  intel_get_cycle_counter: ['ulong', 'void'],
  intel_get_active_channel_mask: ['uint', 'void'],
  intel_get_control_register: ['uint', 'uint zescope_n'],
  intel_get_hw_thread_id: ['uint', 'void'],
  intel_get_slice_id: ['uint', 'void'],
  intel_get_dual_subslice_id: ['uint', 'void'],
  intel_get_subslice_id: ['uint', 'void'],
  intel_get_eu_id: ['uint', 'void'],
  intel_get_eu_thread_id: ['uint', 'void'],
  intel_eu_thread_pause: ['void', 'uint zescope_n'],
} as const;
type Intrinsic = keyof typeof PROTOTYPES;
type Bodies = Partial<Record<Intrinsic, string>>;

const INTRINSICS = Object.keys(PROTOTYPES) as Intrinsic[];
export const isIntrinsic = (name: string): boolean => Object.hasOwn(PROTOTYPES, name);

const spin = `ulong until = intel_get_cycle_counter() + 32ul * zescope_n;
  while (intel_get_cycle_counter() < until) {}`;

/**
 * Linux keeps the CPU's number in the low 12 bits of TSC_AUX, and its NUMA node above them. PoCL 5 aborts on any inline
 * assembly, so that is only for a compiler without x86's built-ins.
 */
const tscAux = (field: string): string => `  uint low, high, aux;
#ifdef __x86_64__
  __builtin_ia32_rdtscp(&aux);
#else
  __asm__ volatile("rdtscp" : "=a"(low), "=d"(high), "=c"(aux));
#endif
  return ${field};`;

/** Intel's runtime compiles for SPIR, which has no assembly, and links with the C library. */
const fromLinux = (onSpir: string, field: string): string =>
  `\n#ifdef __SPIR__\n  ${onSpir}\n#else\n${tscAux(field)}\n#endif`;
/** Unless it is const, the call stops the kernel from being vectorised. */
const cpuNumber = fromLinux('__attribute__((const)) int sched_getcpu(void);\n  return sched_getcpu();', 'aux & 0xfff');
const numaNode = fromLinux(
  'int getcpu(__private uint*, __private uint*);\n  uint cpu, node;\n  getcpu(&cpu, &node);\n  return node;',
  'aux >> 12',
);

const x86: Bodies = {
  intel_get_cycle_counter: 'return (ulong)__builtin_readcyclecounter();',
  intel_get_hw_thread_id: cpuNumber,
  intel_get_slice_id: numaNode,
  intel_get_eu_id: cpuNumber,
};

const arm: Bodies = {
  intel_get_cycle_counter: 'ulong now; __asm__ volatile("mrs %0, cntvct_el0" : "=r"(now)); return now;',
};

/** The body of a function that returns one of PTX's special registers. */
export const ptxRegister = (name: string): string =>
  `uint value; asm volatile("mov.u32 %0, %%${name};" : "=r"(value)); return value;`;

const BODIES: Record<Exclude<Dialect, 'intel'>, Bodies> = {
  cpu: {
    ...(process.arch === 'arm64' ? arm : x86),
    intel_get_active_channel_mask: 'return 1;',
    intel_get_eu_thread_id: 'return 0;',
    intel_eu_thread_pause: spin,
  },
  nvidia: {
    intel_get_cycle_counter: 'ulong now; asm volatile("mov.u64 %0, %%clock64;" : "=l"(now)); return now;',
    intel_get_active_channel_mask: 'uint mask; asm volatile("activemask.b32 %0;" : "=r"(mask)); return mask;',
    intel_get_hw_thread_id: `uint core, slots, slot;
  asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%nwarpid; mov.u32 %2, %%warpid;" : "=r"(core), "=r"(slots), "=r"(slot));
  return core * slots + slot;`,
    intel_get_eu_id: ptxRegister('smid'),
    intel_get_eu_thread_id: ptxRegister('warpid'),
    intel_eu_thread_pause: spin,
  },
  generic: {},
};

function usedIn(code: string): Intrinsic[] {
  const uses = (name: Intrinsic): boolean => new RegExp(`\\b${name}\\b`).test(code);
  return INTRINSICS.filter(
    (name) => uses(name) || (name === 'intel_get_cycle_counter' && uses('intel_eu_thread_pause')),
  );
}

/** Puts before the code the intrinsics that it uses: declared for Intel's compiler, and defined for any other. */
export function withIntrinsics(code: string, dialect: Dialect): string {
  const lines = usedIn(code).map((name) => {
    const [result, parameter] = PROTOTYPES[name];
    if (dialect === 'intel') return `${result} __attribute__((overloadable)) ${name}(${parameter});\n`;
    const body = BODIES[dialect][name] ?? (result === 'void' ? '' : 'return 0;');
    return `__attribute__((always_inline)) ${result} ${name}(${parameter}) {\n  ${body}\n}\n`;
  });
  return lines.join('') + code;
}

/** Says which of those that the code calls mean nothing on the device. */
export function intrinsicNotes(code: string, device: Pick<KernelDevice, 'dialect' | 'ipVersion'>): string[] {
  const { dialect } = device;
  if (dialect !== 'intel') {
    const missing = usedIn(code).filter((name) => !BODIES[dialect][name]);
    return missing.map((name) => `${name} has no counterpart on this device, and gives 0.`);
  }
  if (hasDualSubslices(device) || !usedIn(code).includes('intel_get_dual_subslice_id')) return [];
  return [
    'From Xe2 on, intel_get_dual_subslice_id returns a register that nothing has written. The slice, subslice and EU ids name a core without it, so zescope ignores a dual_subslice field.',
  ];
}
