import { randomBytes } from 'node:crypto';
import { leasesTopic, type LeaseInfo, type Resource } from '../../shared/api/devices.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import type { Service } from '../app/app.ts';
import { topics } from '../app/topics.ts';

export const newLeaseId = (): string => randomBytes(6).toString('hex');

interface Ending {
  /** Makes the holder let go, telling them `because`. Without it, the lease cannot be ended from outside. */
  end?: (because?: string) => unknown;
  /** On a shared server it ends when its owner's last page has gone. */
  attended?: boolean;
}

export type ListedLease = LeaseInfo & Ending;

export const leaseInfo = ({ id, device, resource, owner, purpose, position }: LeaseInfo): LeaseInfo => ({
  id,
  device,
  resource,
  owner,
  purpose,
  position,
});

export interface LeaseRequest extends Ending {
  device: string;
  resource: Resource;
  owner: string;
  /** Completes "held by OWNER for …". */
  purpose: string;
  /** It is held for several people, whose shares are listed in its place. */
  joint?: boolean;
}

export interface Lease {
  readonly id: string;
  /** Safe to repeat. */
  release: () => void;
}

interface Claim extends LeaseRequest {
  id: string;
  /** An owner's nth waiting claim goes in round n, so that nobody's backlog starves the others. */
  round: number;
  moved: (position: number) => void;
}

/** Grants each resource of each device to one holder at a time. */
export class Arbiter {
  readonly #queues = new Map<string, Claim[]>();
  readonly #onChange: (leases: LeaseInfo[]) => void;
  #shares: ListedLease[] = [];

  constructor(onChange: (leases: LeaseInfo[]) => void) {
    this.#onChange = onChange;
  }

  leases(): ListedLease[] {
    const claims = [...this.#queues.values()].flatMap((queue) =>
      queue.map((claim, position) => ({ ...claim, position })),
    );
    return [...claims.filter(({ joint }) => !joint), ...this.#shares];
  }

  /** Who can share counters depends on what each asks for, so the counters keep their own holders and queue. */
  listShares(shares: ListedLease[]): void {
    this.#shares = shares;
    this.#onChange(this.leases().map(leaseInfo));
  }

  /** Takes the resource now, or says who has it. */
  take(request: LeaseRequest): Lease {
    const holder = this.#queue(request).at(0);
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

  #queue({ device, resource }: LeaseRequest): Claim[] {
    const key = `${resource} ${device}`;
    const queue = this.#queues.get(key) ?? [];
    this.#queues.set(key, queue);
    return queue;
  }

  #enqueue(request: LeaseRequest, moved: Claim['moved']): Lease {
    const queue = this.#queue(request);
    const ownLast = queue.findLast(({ owner }) => owner === request.owner);
    const round = ownLast ? ownLast.round + 1 : (queue.at(0)?.round ?? 0);
    const claim = { ...request, id: newLeaseId(), round, moved };
    queue.splice(queue.findLastIndex((other) => other.round <= round) + 1, 0, claim);
    return {
      id: claim.id,
      release: () => {
        if (!queue.includes(claim)) return;
        queue.splice(queue.indexOf(claim), 1);
        this.#announce(request);
      },
    };
  }

  #announce(request: LeaseRequest): void {
    this.#queue(request).forEach((claim, position) => claim.moved(position));
    this.#onChange(this.leases().map(leaseInfo));
  }
}

export const arbiter: Service<Arbiter> = (app) => new Arbiter((leases) => app.get(topics).publish(leasesTopic, leases));
