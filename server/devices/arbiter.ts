import { randomBytes } from 'node:crypto';
import { leasesTopic, type LeaseInfo, type Resource } from '../../shared/api/devices.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Service } from '../app/app.ts';
import { topics } from '../app/topics.ts';

export const newLeaseId = (): string => randomBytes(6).toString('hex');

export interface LeaseRequest {
  device: string;
  resource: Resource;
  owner: string;
  /** Completes "held by OWNER for …". */
  purpose: string;
  /** Makes the holder let go, telling them `because`. Without it, the lease cannot be ended from outside. */
  end?: (because?: string) => unknown;
  /** On a shared server it ends when its owner's last page has gone. */
  attended?: boolean;
}

export type ListedLease = LeaseInfo & LeaseRequest;

export const leaseInfo = ({ id, device, resource, owner, purpose, position }: LeaseInfo): LeaseInfo => ({
  id,
  device,
  resource,
  owner,
  purpose,
  position,
});

export interface Lease {
  readonly id: string;
  /** Safe to repeat. */
  release: () => void;
}

interface Exclusive extends LeaseRequest {
  id: string;
  /** An owner's nth waiting request goes in round n, so that nobody's backlog starves the others. */
  round: number;
  moved: (position: number) => void;
}

/** A lease that several can hold at once. Which fit together is for the resource's service to say. */
export interface SharedLease extends LeaseRequest {
  id: string;
  /** One that is `yielding` runs unasked, and is listed only while nobody holds the resource. */
  state: 'holding' | 'waiting' | 'yielding';
}

type Target = Pick<LeaseRequest, 'device' | 'resource'>;

const on = <Entry extends Target>(entries: Entry[], { device, resource }: Target): Entry[] =>
  entries.filter((entry) => entry.device === device && entry.resource === resource);

/** Knows who holds each resource of each device, and who waits. An exclusive lease pauses the shared ones. */
export class Arbiter {
  #exclusive: Exclusive[] = [];
  #shared: SharedLease[] = [];
  readonly #onChange: (leases: LeaseInfo[]) => void;

  constructor(onChange: (leases: LeaseInfo[]) => void) {
    this.#onChange = onChange;
  }

  leases(): ListedLease[] {
    const exclusive = this.#exclusive.map((lease) => ({
      ...lease,
      position: on(this.#exclusive, lease).indexOf(lease),
    }));
    const inState = (state: SharedLease['state']): SharedLease[] =>
      this.#shared.filter((lease) => lease.state === state);
    const unasked = inState('yielding').filter((lease) => on(inState('holding'), lease).length === 0);
    const shared = [...inState('holding'), ...unasked, ...inState('waiting')];
    return [
      ...exclusive,
      ...shared.map((lease) => ({ ...lease, position: on(inState('waiting'), lease).indexOf(lease) + 1 })),
    ];
  }

  /** Whoever has the resource to themselves. */
  holder(target: Target): LeaseRequest | undefined {
    return on(this.#exclusive, target).at(0);
  }

  /** Takes the resource now, or says who has it. */
  take(request: LeaseRequest): Lease {
    const holder = this.holder(request);
    if (holder) {
      throw new ZescopeError(
        'conflict',
        `The ${request.resource} lease is held by ${holder.owner} for ${holder.purpose}.`,
      );
    }
    const lease = this.#enqueue(request, () => {});
    this.#announce(request);
    return lease;
  }

  /** Waits for its turn. */
  acquire(
    request: LeaseRequest,
    { signal, onPosition }: { signal?: AbortSignal; onPosition?: (position: number) => void } = {},
  ): Promise<Lease> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = (): void => {
        lease.release();
        reject(new ZescopeError('cancelled', 'Cancelled while waiting for the device.'));
      };
      const lease = this.#enqueue(request, (position) => {
        if (position > 0) return onPosition?.(position);
        signal?.removeEventListener('abort', giveUp);
        resolve(lease);
      });
      signal?.addEventListener('abort', giveUp);
      this.#announce(request);
    });
  }

  /** The shared leases of a resource on every device, in the order that they came. */
  shared(resource: Resource): SharedLease[] {
    return this.#shared.filter((lease) => lease.resource === resource);
  }

  /** Ends some shared leases, and puts others where the first of those stood, or else last. */
  replaceShared(ended: SharedLease[], added: SharedLease[] = []): void {
    const first = this.#shared.findIndex((lease) => ended.includes(lease));
    const kept = this.#shared.filter((lease) => !ended.includes(lease));
    this.#shared = kept.toSpliced(first < 0 ? Infinity : first, 0, ...added);
    this.#announce();
  }

  #enqueue(request: LeaseRequest, moved: Exclusive['moved']): Lease {
    const queue = on(this.#exclusive, request);
    const ownLast = queue.findLast(({ owner }) => owner === request.owner);
    const round = ownLast ? ownLast.round + 1 : (queue.at(0)?.round ?? 0);
    const lease = { ...request, id: newLeaseId(), round, moved };
    const behind = queue.find((other) => other.round > round);
    this.#exclusive.splice(behind ? this.#exclusive.indexOf(behind) : Infinity, 0, lease);
    return {
      id: lease.id,
      release: () => {
        if (!this.#exclusive.includes(lease)) return;
        this.#exclusive = this.#exclusive.filter((other) => other !== lease);
        this.#announce(lease);
      },
    };
  }

  /** `changed` names the queue whose waiters have moved. */
  #announce(changed?: Target): void {
    if (changed) on(this.#exclusive, changed).forEach((lease, position) => lease.moved(position));
    this.#onChange(this.leases().map(leaseInfo));
  }
}

export const arbiter: Service<Arbiter> = (app) => new Arbiter((leases) => app.get(topics).publish(leasesTopic, leases));
