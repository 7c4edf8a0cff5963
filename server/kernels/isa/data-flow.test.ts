import { expect, test } from 'vitest';
import { analyseKernel } from './analyse.ts';

function analyse(assembly: string, fields = {}, ipVersion = '12.55.8') {
  const facts = { name: 'k', simdWidth: 16, registers: 128, localBytes: 0 };
  const binary = { facts, stated: { scratchBytes: 0 }, code: Buffer.of(), lines: [], ...fields };
  return analyseKernel(binary, assembly, { ipVersion }).kernel;
}
const live = (assembly: string, ipVersion?: string) =>
  analyse(assembly, {}, ipVersion).instructions.map(({ liveRegisters }) => liveRegisters);
const spaces = (...given: Parameters<typeof analyse>) =>
  analyse(...given).instructions.flatMap(({ space }) => space ?? []);

test('sixteen floats take two registers of 32 bytes, or one of 64', () => {
  const assembly = `mov (16|M0) r10.0<1>:f 1.0:f
    mov (16|M0) r12.0<1>:f 2.0:f
    mad (16|M0) r14.0<1>:f r10.0<1;0>:f r10.0<1;0>:f r12.0<1>:f
    cmp (16|M0) (lt)f0.0 null<1>:f r14.0<1;1,0>:f 0.0:f`;
  expect(live(assembly)).toEqual([2, 4, 4, 2]);
  expect(live(assembly, '20.1.4')).toEqual([1, 2, 2, 1]);
});

test('a value that a loop reads stays live to the loop’s end, and a predicated write keeps the old one', () => {
  const assembly = `(W) mov (1|M0) r2.3<1>:d 5:w
    mov (8|M0) r3.0<1>:d 0:w
    L32:
    L48:
    add (8|M0) r4.0<1>:d r3.0<1;1,0>:d r2.3<0;1,0>:d
    (f0.0) mov (8|M0) r3.0<1>:d r4.0<1;1,0>:d
    (W&f1.0) jmpi L32
    (W) mov (1|M0) r9.0<1>:d r3.0<0;1,0>:d`;
  expect(live(assembly)).toEqual([1, 2, 3, 3, 2, 1]);
});

test('a matrix instruction reads its whole tiles', () => {
  // 8 × 16 floats, 16 × 16 halves and 8 × 16 halves.
  expect(live('dpas.8x8 (16|M0) r10:f r10:f r20:hf r30.0:hf', '12.60.7')).toEqual([8 + 8 + 4]);
});

test('an access is private only while its address comes from the private base', () => {
  const assembly = `add (8|M0) r10.0<1>:q r2.1<0;1,0>:q r5.0<1;1,0>:d
    send.ugm (8|M0) r20 r10 null:0 0x0 0x0 // wr:2+0, rd:1; load.ugm.d32.a64
    add (8|M0) r10.0<1>:q r2.0<0;1,0>:q r20.0<1;1,0>:d
    send.ugm (8|M0) null r10 r20:1 0x0 0x0 // wr:2+1, rd:0; store.ugm.d32.a64`;
  expect(spaces(assembly, { privateBase: { idBytes: 32, offset: 8 } })).toEqual(['private', 'global']);
});

test('on Xe3p, the payload, spills, private arrays and buffers are told apart', () => {
  // As ocloc 26.27 prints them for Crescent Island.
  const assembly = `(W) sendg.ugm (1|M0) r3 r2:1 null:0 s0.24 0x289600 // rd:32 B; load.ugm.d32x8t.a64.ovf.ca.ca.uc [s0.24+src0]
    (W) mov (16|M0) r58.0<1>:ud r0.0<1;1,0>:ud
    (W) sendg.ugm (1|M0) r8 r7:1 null:0 s0.56 0xD780 // rd:256 B; load.ugm.d32x64t.a32 surf[s0.56][src0]
    sendg.ugm (32|M0) null r59:2 r6:2 s0.56 0xED004 // rd:0 B; store.ugm.d32.a32.wb.wb.uc surf[s0.56][src0]
    sendg.ugm (32|M0) r6 r4:2 null:0 s0.16 0x100000005000 // rd:128 B; load.ugm.d32.a32s [s0.16+0x4*src0]`;
  const stated = { scratchBytes: 4096, spillBytes: 256, privateBytes: 64 };
  expect(spaces(assembly, { stated }, '35.11.0')).toEqual(['payload', 'scratch', 'private', 'global']);
});
