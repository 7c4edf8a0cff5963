// The probes against Intel's real compiler and driver, neither of which needs a GPU.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readZebin } from '../isa/zebin.ts';
import { testApp } from '../../testing/app.ts';
import { readExamples } from '../examples.ts';
import { prepareLaunch } from '../run/prepare.ts';
import { inWorkspace, run } from '../testing/launches.ts';

const exampleLaunch = (id: string) => readExamples().find((example) => example.id === id)!.launch;

test.each([
  ['tgllp', '12p1'],
  ['acm-g10', '12p71'],
  ['pvc', '12p72'],
])('on %s the probes are reads of tm0, at the same SIMD width', (device, platform) =>
  inWorkspace(async (workspace) => {
    const { plain, probed } = await prepareLaunch(workspace, exampleLaunch('gemm'), {
      dialect: 'intel',
      extensions: [],
    });
    async function compile(name: string, text: string) {
      const file = await workspace.write(`${name}.cl`, text);
      const built = await workspace.run([
        'ocloc',
        'compile',
        '-file',
        file,
        '-device',
        device,
        '--format',
        'zebin',
        '-output_no_suffix',
        '-output',
        name,
      ]);
      expect(built.code, built.stdout).toBe(0);
      const [{ facts, code }] = readZebin(readFileSync(path.join(workspace.folder, name))).kernels;
      const { stdout } = await workspace.run([
        'iga64',
        '-d',
        `-p=${platform}`,
        await workspace.write(`${name}.krn`, code),
      ]);
      return { simdWidth: facts.simdWidth, reads: stdout.match(/\btm0\.0/g)?.length ?? 0 };
    }
    const before = await compile('plain', plain);
    expect(before).toEqual({ simdWidth: expect.any(Number), reads: 0 });
    expect(await compile('probed', probed[0].text)).toEqual({ simdWidth: before.simdWidth, reads: 2 });
    if (device !== 'pvc') return;
    const ofGroups = probed.find(({ form }) => form.perGroup)!;
    expect(await compile('groups', ofGroups.text)).toEqual({ simdWidth: before.simdWidth, reads: 2 });
  }),
);

test('a probed kernel with regions loads and launches on Intel’s own driver', async () => {
  const { api } = testApp({
    env: { NEOReadDebugKeys: '1', SetCommandStreamReceiver: '1', ProductFamilyOverride: 'tgllp' },
  });
  const launch = { ...exampleLaunch('reduction'), global: 128, expected: {} };
  const { device, probe, facts, threads } = await run(
    api,
    { ...launch, args: { ...launch.args, n: 128 } },
    { device: 0, repeats: 1 },
  );
  expect(device).toMatchObject({ kind: 'level-zero', simulated: false });
  expect(probe?.facts.simdWidth).toBe(facts.simdWidth);
  // Without hardware nothing executes, and no thread may be made up.
  expect(threads).toBeNull();
});
