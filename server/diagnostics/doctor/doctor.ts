import type { DeviceList } from '../../../shared/api/devices.ts';
import type { Check, Verdict } from '../../../shared/api/doctor.ts';
import type { Device } from '../../../shared/model/device.ts';
import type { Missing } from '../../../shared/model/reading.ts';
import type { CardTelemetry } from '../../../shared/telemetry/state.ts';
import { plural } from '../../../shared/base/units.ts';
import type { App } from '../../app/app.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { findIntelTool, missingIntelTool } from '../../system/intel-tools.ts';
import { diagnoseCounters } from '../../counters/diagnosis.ts';
import { installAdvice } from '../../system/advice.js';
import { telemetry } from '../../telemetry/telemetry.ts';
import { loadFailure, whyNoIntelGpu } from './level-zero.ts';
import { telemetryVerdict, wedgedVerdict } from './telemetry.ts';
import { toolChecks } from './tools.ts';

const INVITATION = '`zescope self-check` tests what zescope assumes of an Intel GPU: see docs/self-check.md.';

const failure = ({ reason, message, fix }: Missing): Verdict => ({
  state: reason === 'not-sampled' ? 'partial' : 'failed',
  message,
  fix,
});

async function libraryChecks(app: App, list: DeviceList): Promise<Check[]> {
  const { devices, problems } = list;
  const problemOf = (source: string): Missing | undefined => problems.find((problem) => problem.source === source);
  const found = (kind: Device['kind']): Verdict | undefined => {
    const ofKind = devices.filter((device) => device.kind === kind);
    const label = ofKind.some(({ simulated }) => simulated) ? 'simulated device' : 'device';
    return ofKind.length > 0
      ? { state: 'ok', message: `${plural(ofKind.length, label)}, ${ofKind[0].driver}` }
      : undefined;
  };
  const absent = (source: string, message: string, fix?: string): Verdict => ({
    state: 'absent',
    message: problemOf(source)?.message ?? message,
    fix: problemOf(source)?.fix ?? fix,
  });
  const intel = found('level-zero');
  return [
    {
      capability: 'Level Zero',
      ...(loadFailure(list) ??
        wedgedVerdict(devices) ??
        (intel ? { ...intel, message: `${intel.message}. ${INVITATION}` } : await whyNoIntelGpu(app, list))),
    },
    { capability: 'NVML', ...(found('nvidia') ?? absent('NVML', 'No NVIDIA GPU was found.')) },
    {
      capability: 'OpenCL on the CPU',
      ...(found('cpu') ?? absent('OpenCL', 'No CPU device was found.', installAdvice('pocl'))),
    },
  ];
}

function kernelsVerdict({ config: { env } }: App, { kind, unavailable }: Device): Verdict {
  if (unavailable.kernels) return failure(unavailable.kernels);
  if (kind === 'level-zero' && !findIntelTool('ocloc', env)) return { state: 'absent', ...missingIntelTool('ocloc') };
  return { state: 'ok', message: 'Its driver takes kernels.' };
}

async function deviceChecks(app: App, device: Device, cards: CardTelemetry[]): Promise<Check[]> {
  const verdicts: Record<string, Verdict> = {};
  const { unavailable } = device;
  if (device.kind === 'level-zero' || device.kind === 'nvidia') {
    const problem = await diagnoseCounters(app, device);
    verdicts.Counters = problem ? failure(problem) : { state: 'ok', message: 'A stream opens.' };
    const card = cards.find(({ uuid }) => uuid === device.uuid);
    if (unavailable.telemetry) verdicts.Telemetry = failure(unavailable.telemetry);
    else if (card) verdicts.Telemetry = telemetryVerdict(card);
  }
  verdicts.Kernels = kernelsVerdict(app, device);
  return Object.entries(verdicts).map(([capability, verdict]) => ({ capability, device: device.uuid, ...verdict }));
}

export async function examine(app: App): Promise<{ devices: Device[]; checks: Check[] }> {
  const list = await app.get(deviceRegistry).list();
  const cards = await app.get(telemetry).read();
  const perDevice = list.devices.map((device) => deviceChecks(app, device, cards));
  return {
    devices: list.devices,
    checks: (await Promise.all([libraryChecks(app, list), toolChecks(app), ...perDevice])).flat(),
  };
}
