import { expect, test } from 'vitest';
import { roleOfCall, roleOfRange } from './roles.ts';

test.each([
  ['clEnqueueMapBuffer( RW; blocking )', 'wait'],
  ['clEnqueueReadBuffer( blocking )', 'wait'],
  ['clEnqueueReadBuffer', 'launch'],
  ['clEnqueueNDRangeKernel( blocking )', 'launch'],
  ['clEnqueueNDRangeKernel( Synchronize )', 'launch'],
  ['clBuildProgram', 'compile'],
  ['load_batch', undefined],
])('%s', (name, role) => expect(roleOfCall(name)).toBe(role));

test.each([
  ['AddmmBackward0', 'operator'],
  ['Backward', 'range'],
  ['RunBackward', 'range'],
])('the ITT task %s', (name, role) => expect(roleOfRange(name)).toBe(role));
