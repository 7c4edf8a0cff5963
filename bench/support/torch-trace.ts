// A PyTorch trace of any length, with the events and arguments that Kineto writes for CUDA. Its times are made up.
import { writeText } from '../../server/recordings/formats/export/text-writer.ts';

const LAUNCHES_PER_STEP = 1000;
const KERNEL_US = 20;
/** Two operators, a call, a kernel and the two ends of its flow. */
const EVENTS_PER_LAUNCH = 6;

const INPUTS =
  '"Fwd thread id": 0, "Record function id": 0, "Concrete Inputs": ["", ""], "Input type": ["float", "double"], "Input Strides": [[1], []]';
const LAUNCH =
  '"queued": 0, "device": 0, "context": 1, "stream": 7, "registers per thread": 32, "shared memory": 0, "blocks per SM": 62.060608, "warps per SM": 248.242432, "grid": [8192, 1, 1], "block": [128, 1, 1], "est. achieved occupancy %": 100';

const kernelName = (index: number): string =>
  `void at::native::vectorized_elementwise_kernel<4, at::native::AUnaryFunctor<float, float, float, at::native::binary_internal::Op${index}Functor<float> >, std::array<char*, 2ul> >(int, at::native::AUnaryFunctor<float, float, float, at::native::binary_internal::Op${index}Functor<float> >, std::array<char*, 2ul>)`;

/** Each step loads for 60 ms and then launches for 30 ms. Returns the nanoseconds of all kernels. */
export function writeTorchTrace(file: string, events: number): number {
  const launches = Math.floor(events / EVENTS_PER_LAUNCH);
  const timeOf = (launch: number): number =>
    7752080591011.974 + launch * 30 + 60_000 * (1 + Math.floor(launch / LAUNCHES_PER_STEP));
  const [host, gpu] = ['"pid": 646, "tid": 646', '"pid": 0, "tid": 7'];
  writeText(file, (write) => {
    let separator = '{"schemaVersion": 1, "traceEvents": [\n';
    const event = (members: string): void => {
      write(`${separator}{${members}}`);
      separator = ',\n';
    };
    const slice = (cat: string, name: string, thread: string, ts: number, dur: number, args?: string): void =>
      event(
        `"ph": "X", "cat": "${cat}", "name": "${name}", ${thread}, "ts": ${ts}, "dur": ${dur}${args ? `, "args": {${args}}` : ''}`,
      );
    for (let id = 0; id < launches; id++) {
      const ts = timeOf(id);
      if (id % LAUNCHES_PER_STEP === 0) {
        slice('user_annotation', `ProfilerStep#${id / LAUNCHES_PER_STEP}`, host, ts - 60_000, 90_000);
        slice('user_annotation', 'load_batch', host, ts - 60_000, 59_990);
      }
      const args = `"External id": ${id}, "Sequence number": ${id}, ${INPUTS}, "Input Dims": [[${1024 * (1 + (id % 8))}], []], "Ev Idx": ${id}`;
      slice('cpu_op', 'aten::linear', host, ts, 25.117, args);
      slice('cpu_op', `aten::op${id % 40}`, host, ts + 2, 20.117, args);
    }
    for (let id = 0; id < launches; id++) {
      const [ts, ids] = [timeOf(id), `"External id": ${id}, "correlation": ${id + 1}`];
      const flow = `"id": ${id + 1}, "cat": "ac2g", "name": "ac2g"`;
      slice('kernel', kernelName(id % 40), gpu, ts + 15, KERNEL_US, `${ids}, ${LAUNCH}`);
      event(`"ph": "f", ${gpu}, "ts": ${ts + 15}, ${flow}, "bp": "e"`);
      slice('cuda_runtime', 'cudaLaunchKernel', host, ts + 5, 8.122, `${ids}, "cbid": 211`);
      event(`"ph": "s", ${host}, "ts": ${ts + 5}, ${flow}`);
    }
    write('\n]}\n');
  });
  return launches * KERNEL_US * 1000;
}
