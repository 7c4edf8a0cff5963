// Every expected count is worked out on paper. Reading an id, an operator and an element's address are one ALU
// instruction each.
import { describe, expect, test } from 'vitest';
import { model } from './testing/model.ts';

describe('lockstep', () => {
  const scale = `kernel void k(global const float *a, global float *out, float s) {
    size_t id = get_global_id(0);
    out[id] = a[id] * s;
  }`;

  test.each([8, 64])('no divergence, at %i lanes', async (width) => {
    const { stats, findings } = await model(
      scale,
      { global: 128, local: 64, args: { a: 128, out: 128, s: 2 } },
      { width },
    );
    // Each wavefront: the id, two addresses and a product; one read and one write.
    const wavefronts = 128 / width;
    expect(stats).toMatchObject({
      wavefronts,
      valu_insts: 4 * wavefronts,
      valu_insts_per_wf: 4,
      inst_cycles_valu: 4 * wavefronts,
      thread_cycles_valu: 4 * 128,
      valu_utilization: 100,
      salu_insts: 0,
      vector_mem_reads: wavefronts,
      vector_mem_writes_per_wf: 1,
      flat_vmem_insts: 0,
      flat_lds_insts: 0,
      branches: 0,
      flops: 128,
      global_bytes_read: 512,
      global_bytes_written: 512,
    });
    expect(findings).toEqual([]);
  });

  test('a partial last wavefront', async () => {
    const { stats } = await model(scale, { global: 48, local: 24, args: { a: 48, out: 48, s: 2 } });
    // Wavefronts do not span work-groups: each of the two has 16 + 8 lanes.
    expect(stats).toMatchObject({ wavefronts: 4, valu_insts: 16, thread_cycles_valu: 192, valu_utilization: 75 });
    expect(stats.idle_cycles_valu).toBe(0);
  });

  test('half the lanes', async () => {
    const mix = await model(
      `kernel void k(global float *out) {
        size_t id = get_global_id(0);
        if (id < 8)
          out[id] *= 3;
      }`,
      { args: { out: 16 } },
    );
    // The id and the comparison at 16 lanes; the address and the product at 8: 48 of 64.
    expect(mix.stats).toMatchObject({ valu_insts: 4, thread_cycles_valu: 48, valu_utilization: 75, flops: 8 });
    expect(mix.at('if')).toMatchObject({ branches: 1, divergent_branches: 1, idle_cycles_valu: 16 });
    expect(mix.findings).toMatchObject([{ kind: 'divergence', line: 3 }]);
  });

  test('lanes that alternate issue the body in every iteration', async () => {
    const mix = await model(
      `kernel void k(global float *out, ulong n) {
        size_t id = get_global_id(0);
        for (ulong k = 0; k < n; k++)
          if ((id + k) & 1)
            out[id] *= 3;
      }`,
      { args: { out: 16, n: 10 } },
    );
    // Each lane runs the body 5 times, but the wavefront runs it 10 times.
    expect(mix.at('out[id]')).toMatchObject({ valu_insts: 20, valu_utilization: 50, vector_mem_writes: 10 });
    expect(mix.at('if')).toMatchObject({ valu_insts: 30, branches: 10, divergent_branches: 10 });
    // 11 comparisons and 10 increments.
    expect(mix.at('for')).toMatchObject({ valu_insts: 0, salu_insts: 21, branches: 11, divergent_branches: 0 });
  });

  test('triangular loops', async () => {
    const mix = await model(
      `kernel void k(global const float *a, global float *out) {
        size_t id = get_global_id(0);
        for (ulong i = 0; i < id; i++) {
          out[id] += a[i];
          for (ulong j = i; j < id; j++)
            out[id] *= 3;
        }
      }`,
      { global: 32, args: { a: 32, out: 32 } },
    );
    // The two wavefronts loop 15 and 31 times; lanes 0 + 1 + … + 31 = 496 times. All lanes agree on i.
    expect(mix.at('+=')).toMatchObject({ vector_mem_writes: 46, scalar_mem_reads: 46, flops: 496 });
    // 15·16/2 + 31·32/2 issues, and the sum of id(id + 1)/2, which is 31·32·33/6.
    expect(mix.at('*=')).toMatchObject({ vector_mem_writes: 120 + 496, flops: 5456 });
    // In each wavefront, 15 lanes leave before the last.
    expect(mix.at('i < id')).toMatchObject({ branches: 16 + 32, divergent_branches: 30 });
  });

  test('a reduction in local memory', async () => {
    const mix = await model(
      `kernel void k(global const float *a, global float *out, local float *part) {
        size_t id = get_local_id(0);
        part[id] = a[get_global_id(0)];
        for (ulong step = 32; step > 0; step /= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          if (id < step) part[id] += part[id + step];
        }
        if (id == 0) out[get_group_id(0)] = part[id];
      }`,
      { global: 128, local: 64, args: { a: 128, out: 2, part: 64 } },
    );
    // For each group of 4 wavefronts: steps 32, 16, 8, 4, 2, 1 keep 2, 1, 1, 1, 1, 1 of them busy, with two reads and
    // a write each: 21, after 4 writes and before 1 read. The last four steps and `id == 0` split a wavefront.
    expect(mix.stats).toMatchObject({
      wavefronts: 8,
      lds_no_flat_insts: 2 * 26,
      barriers_per_wf: 6,
      divergent_branches: 2 * 5,
      vector_mem_reads: 8,
      vector_mem_writes: 2,
      flops: 2 * 63,
      lds_bank_conflicts: 0,
    });
    expect(mix.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  test('a helper called from both arms of a branch issues once for each', async () => {
    const mix = await model(
      `void triple(global float *restrict out, size_t id) {
        out[id] *= 3;
      }
      kernel void k(global float *a, global float *b) {
        size_t id = get_global_id(0);
        if (id < 4) triple(a, id);
        else triple(b, id);
        b[id] = 1;
      }`,
      { args: { a: 16, b: 16 } },
    );
    expect(mix.at('*=')).toMatchObject({ valu_insts: 4, thread_cycles_valu: 32, vector_mem_writes: 2 });
    expect(mix.at('= 1')).toMatchObject({ valu_utilization: 100, vector_mem_writes: 1 });
  });

  test('continue, break, switch and goto rejoin where the source says', async () => {
    const mix = await model(
      `kernel void k(global int *out) {
        int id = get_global_id(0), i = 0;
        while (i++ < 6) {
          out[id] = 1;
          if (id & 1) continue;
          if (id == i) { out[id] = 2; break; }
        }
        switch (id % 4) {
          case 0: out[id] = 3;
          case 1: out[id] = 4; break;
          case 2: goto end;
        }
        out[id] = 5;
        end: out[id] = 6;
      }`,
      { args: { out: 16 } },
    );
    const writes = [1, 2, 3, 4, 5, 6].map((value) => mix.at(`] = ${value}`)!);
    // Lanes 2, 4 and 6 break in iterations of their own, and so miss 4, 2 and 0 of the 6.
    expect(writes.map((line) => line.vector_mem_writes)).toEqual([6, 3, 1, 1, 1, 1]);
    expect(writes.map((line) => line.global_bytes_written / 4)).toEqual([96 - 6, 3, 4, 8, 12, 16]);
  });

  test('wavefronts fill along dimension 0 first', async () => {
    const { stats } = await model(
      'kernel void k(global int *out) { if (get_local_id(1) < 2) out[get_global_id(1) * 8 + get_global_id(0)] = 1; }',
      { global: '8,4,1', local: '8,4,1', args: { out: 32 } },
    );
    expect(stats).toMatchObject({ wavefronts: 2, divergent_branches: 0, vector_mem_writes: 1, cache_lines: 1 });
  });
});

describe('scalar or vector', () => {
  test('follows what an address depends on, not its value', async () => {
    const mix = await model(
      `int same(int x) { return x; }
      kernel void k(global const int *a, global int *out, global int *counter, int n) {
        int id = get_global_id(0), sum = 0, chosen = 0, count = 0, one[2], other[2], third[2];
        if (id >= n) return;
        sum += a[get_group_id(0) + n]; // scalar
        sum += a[id / 1000]; // vector: all lanes happen to agree
        sum += a[a[0]]; // scalar twice
        sum += a[same(n)]; // scalar
        sum += a[same(id)]; // vector
        if (id > 1000) chosen = 1;
        sum += a[chosen]; // vector: a branch on the id chose it
        while (count < id / 1000) count++;
        sum += a[count]; // vector: it left a loop that depends on the id
        one[0] = n; other[0] = id; third[0] = 0;
        if (id > 1000) third[0] = 1;
        sum += a[one[0]]; // scalar through private memory
        sum += a[other[0]]; // vector through private memory
        sum += a[third[0]]; // vector: only some lanes might have written it
        sum += a[atomic_and(counter, 0)]; // vector
        out[id] = sum;
        counter[1] = n;
      }`,
      { args: { a: 32, out: 16, counter: 2, n: 16 } },
    );
    const reading = (name: 'scalar_mem_reads' | 'vector_mem_reads') =>
      mix.lines.filter((line) => line[name] > 0).map(({ line }) => line);
    expect(reading('scalar_mem_reads')).toEqual([5, 7, 8, 16]);
    expect(reading('vector_mem_reads')).toEqual([6, 9, 11, 13, 17, 18, 19]);
    expect(mix.stats).toMatchObject({ vector_mem_writes: 1, scalar_mem_writes: 1, atomics: 1, lds_no_flat_insts: 0 });
  });

  test('private arrays and their first values are registers', async () => {
    const { stats } = await model(
      'kernel void k(global int *out) { int t[4] = {5, 6, 7, 8}; out[get_global_id(0)] = t[get_global_id(0) % 4]; }',
      { args: { out: 16 } },
    );
    expect(stats).toMatchObject({ global_accesses: 1, global_bytes_read: 0, lds_no_flat_insts: 0 });
  });

  test('a kernel with no vector instruction has no utilisation', async () => {
    const { stats } = await model('kernel void k() {}');
    expect(stats).toMatchObject({ wavefronts: 1, valu_insts: 0, valu_utilization: null });
  });
});
