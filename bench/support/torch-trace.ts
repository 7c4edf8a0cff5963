// A PyTorch trace of any length, with the events and arguments that Kineto writes for CUDA. Its times are made up.
import { writeText } from '../../server/recordings/formats/export/text-writer.ts';

const LAUNCHES_PER_STEP = 1000;
const KERNEL_US = 20;
/** Two operators, a call, a kernel and the two ends of its flow. */
const EVENTS_PER_LAUNCH = 6;

const kernelName = (index: number): string =>
  `void at::native::vectorized_elementwise_kernel<4, at::native::AUnaryFunctor<float, float, float, at::native::binary_internal::Op${index}Functor<float> >, std::array<char*, 2ul> >(int, at::native::AUnaryFunctor<float, float, float, at::native::binary_internal::Op${index}Functor<float> >, std::array<char*, 2ul>)`;

/** Each step loads for 60 ms and then launches for 30 ms. Returns the nanoseconds of all kernels. */
export function writeTorchTrace(file: string, events: number): number {
  const launches = Math.floor(events / EVENTS_PER_LAUNCH);
  const timeOf = (launch: number): number =>
    7752080591011.974 + launch * 30 + 60_000 * (1 + Math.floor(launch / LAUNCHES_PER_STEP));
  const [host, gpu] = [
    { pid: 646, tid: 646 },
    { pid: 0, tid: 7 },
  ];
  writeText(file, (write) => {
    let separator = '{"schemaVersion": 1, "traceEvents": [\n';
    const event = (fields: object): void => {
      write(separator + JSON.stringify(fields).replace(/("[:,])/g, '$1 '));
      separator = ',\n';
    };
    for (let id = 0; id < launches; id++) {
      const ts = timeOf(id);
      if (id % LAUNCHES_PER_STEP === 0) {
        const range = { ph: 'X', cat: 'user_annotation', ...host, ts: ts - 60_000 };
        event({ ...range, name: `ProfilerStep#${id / LAUNCHES_PER_STEP}`, dur: 90_000 });
        event({ ...range, name: 'load_batch', dur: 59_990 });
      }
      const inputs = {
        'Concrete Inputs': ['', ''],
        'Input type': ['float', 'double'],
        'Input Strides': [[1], []],
        'Input Dims': [[1024 * (1 + (id % 8))], []],
      };
      const args = {
        'External id': id,
        'Sequence number': id,
        'Fwd thread id': 0,
        'Record function id': 0,
        ...inputs,
        'Ev Idx': id,
      };
      event({ ph: 'X', cat: 'cpu_op', name: 'aten::linear', ...host, ts, dur: 25.117, args });
      event({ ph: 'X', cat: 'cpu_op', name: `aten::op${id % 40}`, ...host, ts: ts + 2, dur: 20.117, args });
    }
    for (let id = 0; id < launches; id++) {
      const [ts, ids] = [timeOf(id), { 'External id': id, correlation: id + 1 }];
      const flow = { id: id + 1, cat: 'ac2g', name: 'ac2g' };
      const shape = {
        'registers per thread': 32,
        'shared memory': 0,
        'blocks per SM': 62.060608,
        'warps per SM': 248.242432,
        grid: [8192, 1, 1],
        block: [128, 1, 1],
      };
      const args = { ...ids, queued: 0, device: 0, context: 1, stream: 7, ...shape, 'est. achieved occupancy %': 100 };
      event({ ph: 'X', cat: 'kernel', name: kernelName(id % 40), ...gpu, ts: ts + 15, dur: KERNEL_US, args });
      event({ ph: 'f', ...gpu, ts: ts + 15, ...flow, bp: 'e' });
      event({
        ph: 'X',
        cat: 'cuda_runtime',
        name: 'cudaLaunchKernel',
        ...host,
        ts: ts + 5,
        dur: 8.122,
        args: { ...ids, cbid: 211 },
      });
      event({ ph: 's', ...host, ts: ts + 5, ...flow });
    }
    write('\n]}\n');
  });
  return launches * KERNEL_US * 1000;
}
