import type { DeviceProvider } from '../devices/provider.ts';

export const kernelProviders: DeviceProvider[] = [];
