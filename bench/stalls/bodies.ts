// Bodies that are as hard to parse as their size allows, all of which are refused.
import assert from 'node:assert/strict';
import type { TestServer } from '../../server/testing/serve.ts';
import { metricLimits, requestLimits } from '../../shared/base/limits.ts';
import { API_PREFIX } from '../../shared/protocol/endpoint.ts';
import { ask, type Requests } from './client.ts';

export function withLargeBodies(server: TestServer): Requests {
  const [half, most] = [requestLimits.bodyBytes / 2 - 100, requestLimits.values - 10];
  const refused = (path: string, field: string, value: string) => async (): Promise<void> => {
    const response = await ask(server, `${API_PREFIX}/${path}`, `{"${field}":${value}}`);
    assert([400, 413].includes(response.status), `${path} answered ${await response.text()}`);
  };
  return {
    '4 MB of nested JSON': refused('metrics/plan', 'events', '['.repeat(half) + ']'.repeat(half)),
    '4 MB of empty objects': refused('kernels/runs', 'launch', `[${'{},'.repeat(half / 1.5)}0]`),
    'as many wrong values as a body may hold': refused('metrics/plan', 'events', `[${'1,'.repeat(most)}0]`),
    'as many unknown counters as a plan may name': refused(
      'metrics/plan',
      'events',
      JSON.stringify(Array.from({ length: metricLimits.events }, (_, at) => `Unknown${at}`)),
    ),
    'as many wrong values as a launch may hold': refused(
      'kernels/runs',
      'events',
      `[${'1,'.repeat(requestLimits.valuesOfLargeBody - 10)}0]`,
    ),
  };
}
