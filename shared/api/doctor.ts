import type { Device } from '../model/device.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';

export interface Verdict {
  /** `absent`: there is nothing here for it to work on, or it is optional and not installed. */
  state: 'ok' | 'partial' | 'absent' | 'failed';
  message: string;
  fix?: string;
}

export interface Check extends Verdict {
  capability: string;
  /** The UUID of the device that it is about. */
  device?: string;
}

export const runDoctor = endpoint<{ devices: Device[]; checks: Check[] }>()({
  method: 'GET',
  path: '/doctor',
  role: 'viewer',
  summary: 'Say for each capability whether it works, and if not, the cause and the fix.',
  input: noInput,
});
