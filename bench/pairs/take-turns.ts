import { DeviceSession } from '../../server/kernels/run/session.ts';
import { remember } from '../../shared/base/remember.ts';

/** A session keeps the device for this long after a launch, so that a series of them is not broken up. */
const LINGER_MS = 5;

interface Turn {
  begun: Promise<void>;
  release: () => void;
  /** Those that have yet to be answered. */
  calls: number;
  timer?: NodeJS.Timeout;
}

/** Has the sessions of several apps in this process compile and count side by side, and launch one at a time. */
export function takeTurnsOnDevice(): void {
  const call: DeviceSession['call'] = Reflect.get(DeviceSession.prototype, 'call');
  const turns = new Map<DeviceSession, Turn>();
  let queue = Promise.resolve();

  function newTurn(): Turn {
    const begun = queue;
    let release!: () => void;
    queue = new Promise((resolve) => (release = resolve));
    return { begun, release, calls: 0 };
  }

  DeviceSession.prototype.call = async function (this: DeviceSession, ...args: Parameters<typeof call>) {
    if (args[0] !== 'launch' && args[0] !== 'reset') return call.apply(this, args);
    const turn = remember(turns, this, newTurn);
    clearTimeout(turn.timer);
    turn.calls++;
    await turn.begun;
    return call.apply(this, args).finally(() => {
      if (--turn.calls === 0) turn.timer = setTimeout(() => turns.delete(this) && turn.release(), LINGER_MS);
    });
  } as typeof call;
}
