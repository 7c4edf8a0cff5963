import { DeviceSession } from '../../server/kernels/run/session.ts';

/** A session keeps the device for this long after a launch, so that a series of them is not broken up. */
const LINGER_MS = 5;

/** Has the sessions of several apps in this process compile and count side by side, and launch one at a time. */
export function takeTurnsOnDevice(): void {
  const call: DeviceSession['call'] = Reflect.get(DeviceSession.prototype, 'call');
  const held = new Map<DeviceSession, { release: () => void; timer?: NodeJS.Timeout }>();
  let queue = Promise.resolve();

  async function acquire(session: DeviceSession): Promise<void> {
    const earlier = queue;
    let release!: () => void;
    queue = new Promise((resolve) => (release = resolve));
    await earlier;
    held.set(session, { release });
  }

  DeviceSession.prototype.call = async function (this: DeviceSession, ...args: Parameters<typeof call>) {
    if (args[0] !== 'launch' && args[0] !== 'reset') return call.apply(this, args);
    if (!held.has(this)) await acquire(this);
    const turn = held.get(this)!;
    clearTimeout(turn.timer);
    return call.apply(this, args).finally(() => {
      turn.timer = setTimeout(() => held.delete(this) && turn.release(), LINGER_MS);
    });
  } as typeof call;
}
