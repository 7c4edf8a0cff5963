import { Socket } from 'node:net';
import { errorBody } from '../../../shared/base/errors.ts';
import { CHANNEL_FD, type Methods, type Reply, type ReplyError, type Request } from './calls.ts';
import { readFrames, writeFrame } from './frame-stream.ts';

/** A child process's line to the process that started it. */
export class Parent<Event> {
  readonly #socket = new Socket({ fd: CHANNEL_FD, readable: true, writable: true });

  emit(event: Event): void {
    this.#send({ event });
  }

  /** Answers calls until the parent hangs up or dies, then runs `cleanUp` and exits. */
  serve<Offered extends Methods<Offered>>(methods: Offered, cleanUp: () => void | Promise<void> = () => {}): void {
    readFrames(this.#socket, (message) => void this.#answer(methods, message as Request));
    // A terminal or a service manager signals the whole group, and the parent still needs us to shut down in order.
    process.on('SIGINT', () => {});
    process.on('SIGTERM', () => {});
    this.#socket.on('error', () => {});
    this.#socket.on(
      'close',
      () =>
        void Promise.resolve()
          .then(cleanUp)
          .finally(() => process.exit()),
    );
  }

  async #answer(methods: object, { id, method, input }: Request): Promise<void> {
    try {
      this.#send({ id, output: await (methods as Record<string, (input: unknown) => unknown>)[method](input) });
    } catch (error) {
      const { code, call } = Object(error) as ReplyError;
      this.#send({ id, error: { ...errorBody(error, 'environment'), code, call } });
    }
  }

  #send(reply: Reply): void {
    if (this.#socket.writable) writeFrame(this.#socket, reply);
  }
}
