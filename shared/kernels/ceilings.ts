/** The best rates that small kernels reached on a device. Those that it was not asked for are absent. */
export interface DeviceCeilings {
  fp32?: number;
  fp64?: number;
  /** In bytes a second, of device memory and of local memory. */
  memory?: number;
  local?: number;
}

export type CeilingName = keyof DeviceCeilings;
