import type { PlannedGroup } from '../../shared/counters/plan.ts';
import { newLeaseId } from '../devices/arbiter.ts';
import { onePass } from './admission.ts';
import type { CatalogueScope } from './catalogues.ts';
import { devicesOf } from './claim.ts';
import type { SubscribeRequest } from './subscription.ts';

/** A live selection that waits for the counters of all its devices at once. */
export interface QueuePlace {
  id: string;
  request: SubscribeRequest;
  scope: CatalogueScope;
  groups: PlannedGroup[];
  devices: string[];
}

const waitsOn = (place: QueuePlace, devices: string[], owner = place.request.owner): boolean =>
  place.request.owner === owner && place.devices.some((device) => devices.includes(device));

/** Those who wait for counters, in the order that they came. Each has at most one place on a device. */
export class Queue {
  places: readonly QueuePlace[] = [];

  on(device: string): QueuePlace[] {
    return this.places.filter((place) => waitsOn(place, [device]));
  }

  /** Someone who changes what they wait for keeps their place. */
  join(request: SubscribeRequest, scope: CatalogueScope): QueuePlace {
    const [{ groups }] = onePass(request.events, scope).passes;
    const devices = devicesOf(groups);
    const earlier = this.places.findIndex((other) => waitsOn(other, devices, request.owner));
    const place = { id: this.places[earlier]?.id ?? newLeaseId(), request, scope, groups, devices };
    this.leave(devices, request.owner);
    this.places = this.places.toSpliced(earlier < 0 ? Infinity : earlier, 0, place);
    return place;
  }

  /** With no owner, everyone leaves. */
  leave(devices: string[], owner?: string): void {
    this.places = this.places.filter((place) => !waitsOn(place, devices, owner));
  }

  clear(): void {
    this.places = [];
  }
}
