import { nowNs } from '../../system/clock.ts';
import { telemetry } from '../../telemetry/telemetry.ts';
import type { DeviceSession } from './session.ts';

/** How the device has been throttled or shared, if it has. Telemetry must have been sampled all along. */
export async function disturbanceSince(
  { workspace, device }: DeviceSession,
  startNs: bigint,
): Promise<string | undefined> {
  const { throttled, sharedWith } = await workspace.app.get(telemetry).interference(device.uuid, startNs, nowNs());
  if (throttled.value?.length) return `the device was throttled (${throttled.value.join(', ')})`;
  const others = sharedWith.value?.map(({ command, pid }) => `${command.value ?? 'a process'} (pid ${pid})`) ?? [];
  return others.length > 0 ? `the GPU was shared with ${others.join(', ')}` : undefined;
}
