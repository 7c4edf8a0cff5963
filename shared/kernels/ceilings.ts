/** FLOPs in two precisions, and the bytes of device memory and of local memory. */
export const ceilingNames = ['fp32', 'fp64', 'memory', 'local'] as const;
export type CeilingName = (typeof ceilingNames)[number];

/** The best rates that small kernels reached on a device, for each second. Those that no run needed are absent. */
export type DeviceCeilings = Partial<Record<CeilingName, number>>;

/** The ceilings are measurements too, so a little over one means nothing. */
export const ABOVE_THE_ROOF = 1.15;
