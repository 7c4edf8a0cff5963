import type { User } from '../../shared/protocol/endpoint.ts';
import type { Launch } from '../../shared/kernels/launch.ts';
import type { RunResult } from '../../shared/kernels/result.ts';
import type { Service } from '../app/app.ts';

/** Stores a finished run, and gives the id of its recording. Unlike the result's, this `launch` has its data. */
export type RunKeeper = (run: { result: RunResult; launch: Launch; user: User }) => Promise<string>;

/** Whoever sets `keep` is given each run before its job ends. */
export const runKeeper: Service<{ keep?: RunKeeper }> = () => ({});
