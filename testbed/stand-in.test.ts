// The stand-in itself. What is expected here is what the kernel's source and documentation say, and its planted values.
import { describe, expect, test } from 'vitest';
import { type Machine, type RunOptions } from './machine.ts';
import { xe } from './sysfs/xe.ts';
import { testMachine } from './test-machine.ts';

const shell = (machine: Machine, script: string, options?: RunOptions) => machine.run(['bash', '-c', script], options);

describe('as the kernel does', () => {
  test('it keeps PMT, the end of the configuration space and the frequency range for root', async () => {
    const machine = testMachine();
    const script = `
      cat /${xe.gpu}/config | wc -c
      cat /sys/class/intel_pmt/telem1/telem | wc -c
      /bin/echo 2000 > /${xe.frequency}/max_freq
      cat /${xe.frequency}/max_freq`;
    expect((await shell(machine, script, { as: 'user' })).stdout).toMatch(/^64\n0\n2850\n$/);
    expect((await shell(machine, script)).stdout).toBe('4096\n4096\n2000\n');
  });

  test('it refuses a frequency outside the hardware’s range', async () => {
    const write = (mhz: number) => `
      try { fs.writeFileSync('/${xe.frequency}/max_freq', '${mhz}', { flag: 'r+' }) } catch ({ code }) { console.log(code) }`;
    const machine = testMachine();
    const { stdout } = await machine.run(['node', '--eval', [2900, 900, 350].map(write).join('')]);
    expect(stdout).toBe('EINVAL\nEINVAL\n');
    expect(machine.read(`${xe.frequency}/max_freq`)).toBe('900');
  });

  test.each([
    [
      'xe',
      /drm-pdev:\t0000:03:00.0\n.*drm-resident-vram0:\t2048 MiB\n.*drm-cycles-ccs:\t[1-9]\d+\ndrm-total-cycles-ccs:/s,
    ],
    ['i915', /drm-pdev:\t0000:00:02.0\n.*drm-engine-render:\t[1-9]\d+ ns\n/s],
  ] as const)('%s gives a client’s usage in its fdinfo', async (driver, usage) => {
    const machine = testMachine(driver);
    const { pid } = await machine.startClient({ as: 'user' });
    const read = ['node', '--print', `fs.readFileSync('/proc/${pid}/fdinfo/3', 'utf8')`];
    await expect.poll(async () => (await machine.run(read, { as: 'user' })).stdout).toMatch(usage);
  });
});

describe.each([
  ['xe', 'B580', 2400],
  ['i915', 'Iris(R) Xe', 1100],
] as const)('Intel’s driver over %s', (driver, name, mhz) => {
  test.each([
    ['root', 'bubblewrap'],
    ['user', 'bubblewrap'],
    ['user', 'Landlock'],
  ] as const)('reads the planted clock, and times a launch as %s under %s', async (as, sandbox) => {
    const machine = testMachine(driver);
    machine.plant({ 'kernel-us': 20_000 });
    const env = sandbox === 'Landlock' ? { ZESCOPE_SANDBOX: 'landlock' } : {};
    const doctor = await machine.zescope(['doctor'], { as, env });
    expect(doctor.stdout).toContain(`run under ${sandbox}`);

    await machine.zescope(['record', '--duration', '1s', '--output', 'idle.zescope'], { as });
    const summary = await machine.zescope(['summary', 'idle.zescope'], { as });
    expect(summary.stdout).toContain(name);
    expect(summary.stdout).toMatch(new RegExp(`GPU actual frequency +\\d+ +${mhz} MHz`));

    const launch = ['run', 'example:imbalance', '--device', '0', '--no-probes', '--repeats', '3', '--json'];
    const run = await machine.zescope(launch, { as, env });
    expect(run.code, run.stderr).toBe(0);
    // A launch sleeps for its time, so a busy machine can only lengthen it.
    expect(run.json().time.minNs).toBeGreaterThanOrEqual(20e6);
  });
});
