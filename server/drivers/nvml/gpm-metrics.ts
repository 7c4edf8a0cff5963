import type { Metric } from '../../../shared/counters/catalogue.ts';
import type { Listing } from '../../counters/backend.ts';

export const GPM_GROUP = 'GPM';

function metric(name: string, component: string, unit: '%' | 'bytes/s', description: string): Metric {
  return {
    name,
    component,
    unit,
    description,
    type: 'f64',
    aggregation: 'mean',
    kind: unit === '%' ? 'ratio' : 'throughput',
  };
}

/** native/nvml/gpm.cc has each one's id. */
export const gpmMetrics: Metric[] = [
  metric('GraphicsActive', 'GPU', '%', 'Time in which any compute or graphics work was on the GPU.'),
  metric('SmActive', 'SM', '%', 'Streaming multiprocessors that were busy.'),
  metric('SmOccupancy', 'SM', '%', 'Resident warps, of the most that the GPU can hold.'),
  metric('IntegerActive', 'Pipes', '%', 'Time in which the integer pipes were working.'),
  metric('Fp16Active', 'Pipes', '%', 'Time in which the FP16 pipes were working, tensor cores aside.'),
  metric('Fp32Active', 'Pipes', '%', 'Time in which the FP32 pipes were working, tensor cores aside.'),
  metric('Fp64Active', 'Pipes', '%', 'Time in which the FP64 pipes were working, tensor cores aside.'),
  metric('TensorActive', 'Pipes', '%', 'Time in which the tensor cores were working.'),
  metric('DramBandwidthUse', 'Memory', '%', 'Device memory bandwidth in use, of its peak.'),
  metric('PcieSent', 'Links', 'bytes/s', 'PCIe traffic from the GPU.'),
  metric('PcieReceived', 'Links', 'bytes/s', 'PCIe traffic to the GPU.'),
  metric('NvlinkSent', 'Links', 'bytes/s', 'Traffic from the GPU over all NVLinks.'),
  metric('NvlinkReceived', 'Links', 'bytes/s', 'Traffic to the GPU over all NVLinks.'),
];

export const gpmListing: Listing = {
  metrics: gpmMetrics,
  groups: [
    {
      name: GPM_GROUP,
      description: "NVML's GPU performance monitoring: SM activity, occupancy, and the use of pipes, memory and links.",
      sampling: 'time',
      domain: 0,
      source: 'gpm',
      metrics: [...gpmMetrics.keys()],
    },
  ],
};
