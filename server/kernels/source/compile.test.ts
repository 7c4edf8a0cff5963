import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/app.ts';
import { inWorkspace, inspect, launchOf } from '../testing/launches.ts';
import { compileProgram } from './compile.ts';

const EMPTY = 'kernel void k(void) {}';

describe('signatures', () => {
  test('resolve typedefs, and lay structs out as OpenCL does', async () => {
    const { kernels } = await inspect(`
      typedef double real;
      typedef struct { char tag; float3 at; ushort grid[2][3]; } Body;
      #define MAKE(T) kernel __attribute__((reqd_work_group_size(8, 2, 1))) void move_##T
      MAKE(real)(global const real* restrict mass, Body body, local int2* tile, constant Body* all, read_only image2d_t map) {
        tile[get_local_id(1)] = 0;
      }
      kernel void other(void) {}`);
    expect(kernels.map(({ name }) => name)).toEqual(['move_real', 'other']);
    expect(kernels[0]).toMatchObject({ line: 5, requiredLocal: [8, 2, 1], dimensions: 2, timesItself: false });
    const [mass, body, tile, all, map] = kernels[0].parameters;
    expect(mass).toEqual({
      name: 'mass',
      declared: '__global const real*',
      kind: 'buffer',
      readOnly: true,
      type: { kind: 'scalar', scalar: 'double', size: 8 },
    });
    expect(body.type).toMatchObject({
      size: 48,
      members: [
        { name: 'tag', offset: 0 },
        { name: 'at', offset: 16, type: { kind: 'vector', length: 3, size: 16 } },
        { name: 'grid', offset: 32, type: { length: 2, element: { length: 3, size: 6 } } },
      ],
    });
    expect(tile).toMatchObject({ kind: 'local', type: { scalar: 'int', length: 2, size: 8 } });
    expect(all).toMatchObject({ kind: 'buffer', readOnly: true, type: body.type });
    expect(map).toMatchObject({ kind: 'image', readOnly: true, image: { dimensions: 2 } });
  });

  test.each([
    'ulong __attribute__((overloadable)) intel_get_cycle_counter(void);',
    '__attribute__((overloadable)) ulong intel_get_cycle_counter();',
    'ulong intel_get_cycle_counter();',
    '',
  ])('take the cycle counter declared as "%s"', async (declaration) => {
    const { kernels } = await inspect(
      `${declaration}\nkernel void k(global ulong* t) { *t = intel_get_cycle_counter(); }`,
    );
    expect(kernels).toMatchObject([{ line: 2, timesItself: true }]);
  });

  test('are read from a kernel with another vendor’s assembly', async () => {
    const { kernels } = await inspect('kernel void k(global ulong* t) { asm("mov.u64 %0, %%clock64;" : "=l"(*t)); }');
    expect(kernels).toMatchObject([{ parameters: [{ name: 't' }] }]);
  });

  test('follow headers above the source, and the device’s own macros', async () => {
    const files = { '../inc/réel.h': '#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif' };
    const source = '\uFEFF#include <réel.h>\r\nkernel void k(real x) {}';
    const sizeOn = async (extensions: string[]) =>
      (await inspect(source, { files, include: ['../inc'] }, { dialect: 'cpu', extensions })).kernels[0].parameters[0]
        .type.size;
    expect([await sizeOn(['cl_khr_fp64']), await sizeOn([])]).toEqual([8, 4]);
  });
});

describe('a source that does not build', () => {
  test('has errors at the user’s own line and column, with repeats folded', async () => {
    const { diagnostics } = await inspect(
      '#include "a.h"\nkernel void k(global int* o) {\n\to[0]   = /* why */ SIZE;\n  o[1] = SIZE;\n}',
      {
        files: { 'a.h': '\n\nint f(void) { return 1 }' },
      },
    );
    expect(diagnostics).toMatchObject([
      { file: 'a.h', line: 3, count: 1 },
      { file: 'k.cl', line: 3, column: 21, count: 2, message: "use of undeclared identifier 'SIZE'" },
    ]);
  });

  test('asks for each undefined name, but not for the variables of an undefined type', async () => {
    const { suggestions } = await inspect('kernel void k(global int* o) { TYPE a, b = 1; o[TILE] = a + b; }');
    expect(suggestions).toMatchObject([
      { kind: 'define', name: 'TYPE' },
      { kind: 'define', name: 'TILE' },
    ]);
  });

  test('offers the alternatives of the #if that would define a name', async () => {
    const { suggestions } = await inspect(
      '#ifdef SINGLE\n#define T float\n#elif DOUBLE\n#define T double\n#endif\nkernel void k(T x) {}',
    );
    expect(suggestions).toMatchObject([{ kind: 'choose', names: ['SINGLE', 'DOUBLE'], line: 1 }]);
  });

  test('offers the alternatives to an #error', async () => {
    const { suggestions } = await inspect(`#if defined(A)\n#elif defined(B)\n#else\n#error Pick one\n#endif\n${EMPTY}`);
    expect(suggestions).toMatchObject([{ kind: 'choose', names: ['A', 'B'] }]);
  });

  test('asks for a missing header', async () => {
    expect(await inspect(`\n#include "../lib/common.h"\n${EMPTY}`)).toMatchObject({
      diagnostics: [{ file: 'k.cl', line: 2 }],
      suggestions: [{ kind: 'header', name: '../lib/common.h' }],
    });
  });

  test('names the #if that hides its kernel', async () => {
    const hidden = launchOf(`#ifndef GUARD\n#if WIDTH > 4\n${EMPTY}\n#endif\nint f(void);\n#endif`);
    await expect(inWorkspace((workspace) => compileProgram(workspace, hidden))).rejects.toMatchObject({
      message: 'There is no kernel in k.cl.',
      fix: 'The kernel k is hidden by #if WIDTH > 4 at k.cl:2.',
    });
  });

  test.each([
    ['double x = 1; o[0] = x;', 'double precision'],
    ['o[0] = sub_group_reduce_add(1);', 'sub-groups'],
  ])('names the feature that the device lacks for %s', async (body, feature) => {
    const { diagnostics } = await inspect(
      `kernel void k(global int* o) {\n${body} }`,
      {},
      { dialect: 'cpu', extensions: [] },
    );
    expect(diagnostics).toMatchObject([{ line: 2, message: expect.stringContaining(feature) }]);
  });
});

describe('a launch reaches no other file', () => {
  test.each(['-Xclang -load', '-I/etc', '-include x', '-o out', '@file'])('by the option %s', async (options) => {
    await expect(inspect(EMPTY, { options })).rejects.toThrow('is not allowed');
  });

  test('by #include', async () => {
    const canary = path.join(temporaryFolder(), 'canary.h');
    writeFileSync(canary, '#error tweet');
    const outcome = await inspect(`#include "${canary}"\n${EMPTY}`).then(
      ({ diagnostics }) => diagnostics[0].message,
      String,
    );
    expect(outcome).toMatch(/did not come with it|file not found/);
  });
});

test('a kernel compiles for a device that lacks what its neighbours need', async () => {
  const text = `double twice(double x);
    kernel void wide(global double* a) { *a = twice(*a); }
    kernel void fill(global int* a) { *a = 1; }
    kernel void narrow(global int* a) { *a += 1; }`;
  const compile = (kernel: string) =>
    inWorkspace((workspace) =>
      compileProgram(workspace, launchOf(text, { kernel, setup: [{ kernel: 'fill', global: 1 }] }), {
        dialect: 'intel',
        extensions: [],
      }),
    );
  expect((await compile('narrow')).kernels).toMatchObject([
    { name: 'fill', line: 3 },
    { name: 'narrow', line: 4 },
  ]);
  await expect(compile('wide')).rejects.toThrow('needs double precision');
});
