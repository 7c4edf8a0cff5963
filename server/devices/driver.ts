import type { Capability, Device, DeviceKind } from '../../shared/model/device.ts';
import type { Missing } from '../../shared/model/reading.ts';
import type { App, Service } from '../app/app.ts';

/** A device as one driver sees it. */
export interface ListedDevice extends Omit<Device, 'index' | 'unavailable'> {
  /** What this driver does for it: true, or why not. */
  offers: Partial<Record<Capability, true | Missing>>;
}

/** A vendor's API that lists devices. `CounterDriver` and `TelemetryDriver` add what it measures on them. */
export interface Driver {
  name: string;
  /** It is the source of these capabilities for devices of these kinds. */
  kinds: DeviceKind[];
  capabilities: Capability[];
  /** Throws, with the cause and its fix, when the driver is absent or fails. */
  discover: (app: App) => Promise<ListedDevice[]>;
  /** Makes the next `discover` look afresh. */
  forget?: (app: App) => Promise<void>;
  /** Hears the merged list, in which a card may have another driver's id. */
  adoptIds?: (app: App, devices: Device[]) => Promise<void>;
  /** Why it may leave out a card that another driver lists. */
  whyUnlisted?: (app: App) => Missing | undefined;
  /** The files in /dev through which it reaches GPUs. A new one has the devices listed again. */
  deviceFiles?: () => string[];
}

/** Provided by server/drivers/table.ts. */
export const drivers: Service<Driver[]> = () => [];
