import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { model } from './testing/model.ts';

describe('memory and FLOPs', () => {
  test('counts cache lines and bank conflicts at their lines', async () => {
    const mix = await model(
      `kernel void k(global const float *a, global float *out) {
        local float plain[16][16], padded[16][17];
        int id = get_global_id(0);
        plain[id][0] = a[id * 32];
        padded[id][0] = a[id + 1];
        out[id] = 1;
      }`,
      { args: { a: 512, out: 16 } },
    );
    // Sixteen words 16 apart share a bank, and 17 apart they do not. A row shifted by one float spans two lines.
    expect(mix.at('plain[id]')).toMatchObject({ cache_lines_per_access: 16, lds_bank_conflicts: 15 });
    expect(mix.at('padded[id]')).toMatchObject({ cache_lines_per_access: 2, lds_bank_conflicts: 0 });
    expect(mix.findings.map(({ kind, line }) => `${kind} ${line}`).sort()).toEqual([
      'bank-conflicts 4',
      'uncoalesced 4',
    ]);
  });

  test('counts the branch that an Intel GPU compiles', async () => {
    const source = `kernel void k(global int *a) {
      #if defined(cl_intel_subgroups) && defined(cl_khr_fp64)
        *a = 1;
      #endif
    }`;
    expect((await model(source, { args: { a: 1 } })).stats.scalar_mem_writes).toBe(1);
  });

  test('lists each access apart, with its stride', async () => {
    const { accesses, findings } = await model(
      `kernel void k(global const float *in, global float *out, global int *bins, int n) {
        int x = get_global_id(0), y = get_global_id(1), own[4] = {0};
        out[x * n + y] = in[y * n + x];
        atomic_add(bins + x / 8, own[x & 3]);
      }`,
      { global: '32,32', local: '16,16', args: { n: 32, in: 'n*n', out: 'n*n', bins: 4 } },
    );
    const strides = (bytes) => [{ bytes, share: 1 }];
    // 64 sub-groups. Each has two runs of 8 lanes on one bin, and the four bins are equally busy.
    expect(accesses).toMatchObject([
      { line: 3, buffer: 'out', direction: 'write', issues: 64, cacheLines: 64 * 16, strides: strides(128) },
      { line: 3, buffer: 'in', direction: 'read', issues: 64, cacheLines: 64, sectors: 128, strides: strides(4) },
      { line: 4, direction: 'atomic', contention: { lanesPerAddress: 8, addresses: 4, hottestShare: 0.25 } },
      { line: 4, space: 'private', direction: 'read' },
    ]);
    expect(findings).toMatchObject([
      { kind: 'uncoalesced', access: 0, message: expect.stringContaining('write of out touches 16 cache lines') },
      { kind: 'atomics', access: 2 },
    ]);
  });

  test('short rows of neighbouring addresses are told to widen, and not that they are structs', async () => {
    const source = 'kernel void k(global int *a) { a[get_global_id(1) * 64 + get_global_id(0)] = 1; }';
    const { findings } = await model(source, { global: '4,4', local: '4,4', args: { a: 256 } });
    expect(findings).toMatchObject([{ kind: 'uncoalesced', advice: expect.stringContaining('Widen the work-group') }]);
  });

  test('a strided reduction is told its strides, and not to pad', async () => {
    const { findings } = await model(
      `kernel void k(local float *s) {
        for (int d = 1, t = get_local_id(0); d < 256; d *= 2) {
          if (2 * d * t < 256) s[2 * d * t] += s[2 * d * t + d];
          barrier(CLK_LOCAL_MEM_FENCE);
        }
      }`,
      { global: 256, local: 256, args: { s: 256 } },
    );
    expect(findings.filter(({ kind }) => kind !== 'divergence')).toMatchObject([
      { message: expect.stringContaining('2, 4, 8 and 16 words'), advice: expect.stringContaining('sequential') },
    ]);
  });

  test('generic pointers count as flat, by where they lead', async () => {
    const { stats } = await model(
      `void bump(int *p) { *p += 1; }
      kernel void k(global int *out) {
        local int tile[16];
        int id = get_local_id(0), own = 0;
        bump(out + id);
        bump(tile + id);
        bump(&own);
        bump(id < 8 ? (int *)(out + id) : (int *)(tile + id));
      }`,
      { options: '-cl-std=CL2.0', args: { out: 16 } },
    );
    expect(stats).toMatchObject({ flat_vmem_insts: 4, flat_lds_insts: 4, global_bytes_written: 64 + 32 });
    expect(stats).toMatchObject({ vector_mem_writes: 0, lds_no_flat_insts: 0, global_accesses: 4 });
  });

  test('counts vectors, built-ins, structs and copies', async () => {
    const mix = await model(
      `typedef struct { float x, y, z; } Point;
      kernel void k(global const float *a, global double *out, global Point *points, Point origin) {
        local float tile[16];
        int id = get_global_id(0);
        float4 v = vload4(id, a);
        v = v * v + 1;
        v.x = fabs(sqrt(dot(v, v)));
        out[id] = (double)v.x / 3;
        points[id] = origin;
        event_t copied = async_work_group_copy(tile, a, 16, 0);
        wait_group_events(1, &copied);
        if (tile[id] < 0) printf("%d", id);
      }`,
      { args: { a: 64, out: 16, points: 16, origin: { x: 1, y: 2, z: 3 } } },
    );
    expect(mix.at('vload4')).toMatchObject({ vector_mem_reads: 1, global_bytes_read: 256, cache_lines: 4 });
    expect(mix.at('v * v')).toMatchObject({ valu_insts: 1, flops: 16 * 8 });
    expect(mix.at('dot')).toMatchObject({ flops: 16 * (7 + 1), flops_fp64: 0 });
    expect(mix.at('/ 3')).toMatchObject({ flops: 16, flops_fp64: 16, global_bytes_written: 128 });
    expect(mix.at('= origin')).toMatchObject({ vector_mem_writes: 1, global_bytes_written: 16 * 12 });
    expect(mix.at('wait_')).toMatchObject({ barriers: 1, global_bytes_read: 64, local_bytes_written: 64 });
    expect(mix.findings).toEqual([]);
  });

  test.each([false, true])('bytes follow the lanes (optimized: %s)', async (optimize) => {
    const source = `kernel void k(global const float *a, constant float *w, global float *out) {
      local float tile[32];
      int id = get_local_id(0), at = get_global_id(0);
      tile[id] = a[at] * a[at];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = 0; i < id; i++) if ((id + i) % 3) out[at] += tile[i] * w[i];
    }`;
    const { stats } = await model(source, { global: 96, local: 32, args: { a: 96, w: 32, out: 96 } }, { optimize });
    // Of the 496 pairs below 32, a multiple of 3 is the sum of 11·10/2 + 11·10. The optimizer reads a[at] once.
    const updates = 3 * (496 - 165);
    expect(stats).toMatchObject({
      global_bytes_read: 4 * ((optimize ? 1 : 2) * 96 + 2 * updates),
      global_bytes_written: 4 * updates,
      local_bytes_read: 4 * updates,
      local_bytes_written: 4 * 96,
    });
  });
});

describe('launches', () => {
  test('a sample weighs the edges, and says how many groups ran', async () => {
    const mix = await model(
      `kernel void k(global float *out, int n) {
        int x = get_global_id(0), y = get_global_id(1);
        if (x < n && y < n) out[y * n + x] *= 2;
      }`,
      { global: 'roundup(n,16),roundup(n,16)', local: '16,16', args: { out: 'n*n', n: 1001 } },
      { instructionBudget: 0.2 },
    );
    expect(mix.workGroups.total).toBe(63 * 63);
    expect(mix.workGroups.executed).toBeLessThan(100);
    expect(mix.notes[0]).toContain(`Sampled ${mix.workGroups.executed} of 3,969 work-groups`);
    expect(mix.stats).toMatchObject({ flops: 1001 * 1001, vector_mem_writes: 1001 * 63, wavefronts: 63 * 63 * 16 });
  });

  test('OpenCL C 3.0 that needs no generic pointer runs', async () => {
    const source = 'kernel void k(global float *a) { vstore4((float4)0, get_global_id(0), a); }';
    const { stats } = await model(source, { options: '-cl-std=CL3.0', args: { a: 64 } });
    expect(stats).toMatchObject({ vector_mem_writes: 1, flat_vmem_insts: 0 });
  });

  test('setup launches, defines, headers and the Intel intrinsics all take part', async () => {
    const mix = await model(
      `#include "lib/twice.h"
      ulong __attribute__((overloadable)) intel_get_cycle_counter();
      kernel void fill(global int *trips) { trips[get_global_id(0)] = TRIPS; }
      kernel void k(global const int *trips, global float *out) {
        int id = get_global_id(0);
        ulong start = intel_get_cycle_counter();
        for (int i = 0; i < trips[id]; i++)
          twice(out + id);
        if (intel_get_cycle_counter() > start && id < 3)
          if (intel_get_active_channel_mask() == 7) out[id] = 0;
      }`,
      {
        files: { 'lib/twice.h': '\n\ninline void twice(global float *x) { *x *= 2; }' },
        kernel: 'k',
        defines: { TRIPS: 5 },
        setup: [{ kernel: 'fill', global: 16, args: {} }],
        args: { trips: 16, out: 16 },
      },
    );
    expect(mix.at('twice(out')).toMatchObject({ vector_mem_writes: 5, flops: 80 });
    expect(mix.at('== 7')).toMatchObject({ global_bytes_written: 12 });
  });
});

describe('faults', () => {
  test('out-of-bounds accesses, races and split barriers appear at their lines', async () => {
    const { findings } = await model(
      `kernel void k(global const int *a, global int *out, global int *large) {
        local int tile[16];
        int id = get_local_id(0), group = get_group_id(0);
        out[get_global_id(0) + 1] = 1;
        tile[id] = a[id - 1];
        int other = tile[15 - id];
        large[1000000 + id] = group;
        if (id < 8) barrier(CLK_LOCAL_MEM_FENCE);
      }`,
      { global: 32, local: 16, args: { a: 16, out: 32, large: 2_000_000 } },
    );
    const errors = findings.filter(({ severity }) => severity === 'error');
    expect(errors.map(({ message }) => message).sort()).toEqual([
      'Only part of a work-group reaches the barrier at line 8.',
      'Out-of-bounds read of global memory at line 5: 4 bytes at byte -4 of a, which has 64.',
      'Out-of-bounds write of global memory at line 4: 4 bytes at byte 128 of out, which has 128.',
      'Read-write data race in local memory at lines 5 and 6: two work-items touch byte 60 of tile.',
      'Write-write data race in global memory at line 7: two work-items touch byte 4000000 of large.',
    ]);
    expect(errors.find(({ line }) => line === 4)).toMatchObject({ kind: 'out-of-bounds', groups: [1] });
  });

  test('__local overruns and misaligned accesses appear at their lines', async () => {
    const { findings } = await model(
      `kernel void k(global float *a, local int *given) {
        local int tile[16];
        int id = get_local_id(0), own[4];
        tile[id + 1] = 1;
        given[id] = 2;
        own[id] = 3;
        *(global float4 *)(a + 1) = 4;
      }`,
      { args: { a: 8, given: 8 } },
    );
    expect(findings.map(({ message }) => message)).toEqual([
      'Out-of-bounds write of local memory at line 4: 4 bytes at byte 64 of tile, which has 64.',
      'Out-of-bounds write of local memory at line 5: 4 bytes at byte 32 of given, which has 32.',
      'Out-of-bounds write of private memory at line 6: 4 bytes at byte 16 of a private variable, which has 16.',
      'Misaligned write of global memory at line 7: byte 4 of a is no multiple of 16.',
    ]);
  });

  test('a sub-group’s barrier orders its own lanes only', async () => {
    const { findings } = await model(
      `kernel void k(global int *out) {
        local int tile[32];
        int id = get_local_id(0);
        tile[id] = id;
        sub_group_barrier(CLK_LOCAL_MEM_FENCE);
        out[id] = tile[id ^ 1];
        out[id] += tile[id ^ 16];
      }`,
      { global: 32, local: 32, args: { out: 32 } },
    );
    expect(findings).toMatchObject([{ kind: 'data-race', lines: [4, 7] }]);
  });

  test('the plain read of a compare-and-swap loop is no race, but a plain write beside it is', async () => {
    const { findings } = await model(
      `kernel void k(global int *most) {
        int seen, id = get_global_id(0);
        do seen = most[0];
        while (atomic_cmpxchg(most, seen, max(seen, id)) != seen);
        if (id == 3) most[1] = 1;
        else atomic_cmpxchg(most + 1, 0, 2);
      }`,
      { global: 32, local: 16, args: { most: 2 } },
    );
    expect(findings.filter(({ kind }) => kind === 'data-race')).toMatchObject([{ lines: [5, 6] }]);
  });

  test('a kernel that races everywhere still gets its counts', async () => {
    const lines = Array.from({ length: 400 }, (_, at) => `out[${at}] += get_global_id(0);`);
    const mix = await model(`kernel void k(global int *out) { ${lines.join('\n')} }`, {
      global: 512,
      args: { out: 400 },
    });
    expect(mix.stats.vector_mem_writes).toBe(400 * 32);
    expect(mix.findings[0].kind).toBe('data-race');
  });

  test.each([
    ['out[0] = mystery(1);', /^k\.cl:3: .*calls mystery, which neither/],
    ['if (!out[0]) __builtin_unreachable();', /^k\.cl:3: .*unreachable/],
    ['__asm__ volatile("nop");', /^k\.cl:3: .*inline assembly/],
    ['out[0] = again(out[0]);', /again calls itself/],
    ['if (out[0]) goto in; while (out[1]) { out[2]++; in: out[3]++; }', /jumps into the middle of a loop/],
  ])('%s fails the job', async (body, message) => {
    const source = `int mystery(int); int again(int x) { return x ? again(x - 1) : 0; }
      kernel void k(global int *out) {
        ${body}
      }`;
    await expect(model(source, { args: { out: 16 } })).rejects.toMatchObject({
      kind: 'input',
      message: expect.stringMatching(message),
    });
  });

  test('a kernel that never ends is stopped', async () => {
    const endless = model(
      'kernel void k(global int *a) { while (!a[0]); }',
      { args: { a: 1 } },
      { timeoutSeconds: 0.2 },
    );
    await expect(endless).rejects.toMatchObject({
      kind: 'environment',
      message: 'k did not finish in the model within the time limit of 0.2 s.',
    });
  });
});

test('the CLI prints gem5’s text, and JSON', async () => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'ké.cl'), '\uFEFFkernel void k(global int *a) {\r\n a[get_global_id(0)] = 1;\r\n}');
  const args = ['mix', 'ké.cl', '--global', '64', '--arg', 'a=64', '--width'];
  const [text, json, odd] = await Promise.all(
    [['32'], ['8', '--json'], ['12']].map((more) => runCli([...args, ...more], { cwd })),
  );

  const stats = text.stdout.split('\n').filter((line) => line && !line.startsWith('#'));
  for (const line of stats) expect(line).toMatch(/^\w+ +[\d.]+ # \S/);
  expect(text.stdout).toMatch(/^wavefronts +2 # /m);
  expect(json.json()).toMatchObject({
    provenance: 'modelled',
    stats: { wavefronts: 8 },
    lines: [{ line: 2, valu_insts: 16 }],
  });
  expect(odd).toMatchObject({ code: 2, stderr: expect.stringContaining('8, 16, 32 or 64') });
});

test('a kernel is counted at the sub-group size that it requires', async () => {
  const source =
    '__attribute__((intel_reqd_sub_group_size(32))) kernel void k(global int* a) { a[get_global_id(0)] = 1; }';
  expect(await model(source, { global: 64, local: 32, args: { a: 64 } })).toMatchObject({
    width: 32,
    stats: { wavefronts: 2 },
  });
});
