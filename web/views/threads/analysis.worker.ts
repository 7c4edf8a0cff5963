import { decodeFrame } from '../../../shared/protocol/frame.ts';
import { modelOf } from '../../../shared/threads/model.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import type { AnalysisRequest } from './analysis.ts';

function buffersIn(value: unknown): ArrayBufferLike[] {
  if (ArrayBuffer.isView(value)) return [value.buffer];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

onmessage = ({ data: { frame, ...rest } }: MessageEvent<AnalysisRequest>) => {
  const model = modelOf({ ...rest, table: decodeFrame(frame) as ThreadTable });
  postMessage(model, { transfer: [...new Set(buffersIn({ ...model, findings: [] }))] });
};
