// The server's shared state. Read in a template, `$derived` or `$effect`, each of these stays up to date.
import type { Device } from '../../shared/model/device.ts';
import type { Topic } from '../../shared/protocol/topic.ts';
import { connection } from './connection.svelte.ts';

export function topic<Value>(which: Topic<Value>): Value {
  return connection.topic(which);
}

/** Known before any page is shown. */
export function devices(): Device[] {
  return connection.deviceList?.devices ?? [];
}
