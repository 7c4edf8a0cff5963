import type { App } from '../app.ts';

/** What a server does unasked when it starts. */
export async function startTelemetry(_app: App): Promise<void> {}
