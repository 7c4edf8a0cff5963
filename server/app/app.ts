import type { Logger } from 'pino';

export interface Config {
  /** `serve` for a long-lived server; `command` when the CLI works alone and must leave a server's files be. */
  mode: 'serve' | 'command';
  dataDir: string;
  /** A simulated model, or `auto` for one if there is no GPU. */
  simulate?: string;
  simulateCatalogue?: string;
  /** Whether it can be reached from other machines. */
  exposed?: boolean;
  allowUnsandboxed?: boolean;
  disconnectGraceMs?: number;
  allowFrequencyControl?: boolean;
  /** Sample telemetry only while a page is open or something records, so that a laptop's GPU can sleep. */
  sampleOnDemand?: boolean;
  /** Where alerts are posted. */
  webhook?: string;
  liveMemoryBytes?: number;
  historyBytes?: number;
  libraryBytes?: number;
  /** What device hosts and runners inherit. */
  env: NodeJS.ProcessEnv;
}

/** Makes one part of the application. If the part has a `close` method, the app calls it when it stops. */
export type Service<Instance> = (app: App) => Instance;

interface Closable {
  close?: () => void | Promise<void>;
}

/** Holds one instance of each service, made when first asked for, so that a command starts only what it uses. */
export class App {
  /** Aborted when it begins to close, or should. From then on nothing waits long for a driver. */
  readonly stopping = new AbortController();
  readonly #instances = new Map<Service<unknown>, unknown>();
  #closing?: Promise<void>;

  constructor(
    readonly config: Config,
    readonly log: Logger,
  ) {}

  get<Instance>(service: Service<Instance>): Instance {
    if (!this.#instances.has(service)) this.#instances.set(service, service(this));
    return this.#instances.get(service) as Instance;
  }

  /** Hands it an instance that its service cannot make, because that takes code of a later layer. */
  provide<Instance>(service: Service<Instance>, instance: Instance): this {
    this.#instances.set(service, instance);
    return this;
  }

  /** Closes services in the reverse of the order they were made, so each goes before those it was made from. */
  close(): Promise<void> {
    this.stopping.abort();
    return (this.#closing ??= this.#closeAll());
  }

  async #closeAll(): Promise<void> {
    const closed = new Set<Service<unknown>>();
    // Closing one service may make another, so the list is read afresh each time.
    for (;;) {
      const service = [...this.#instances.keys()].findLast((candidate) => !closed.has(candidate));
      if (!service) return;
      closed.add(service);
      try {
        // One that failed to start has told its callers why, and has nothing to close.
        const instance = await Promise.resolve(this.#instances.get(service)).catch(() => undefined);
        await (instance as Closable | undefined)?.close?.();
      } catch (error) {
        this.log.error({ err: error }, 'A service failed to close');
      }
    }
  }
}
