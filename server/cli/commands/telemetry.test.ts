import { expect, test } from 'vitest';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { runCli } from '../../testing/app.ts';

test('telemetry prints readings, and explains each one that is missing', async () => {
  const sim = testSimulator('arc', { sentinels: true });
  sim.holdTemperature(77);
  const { code, stdout } = await runCli(['telemetry', '--device', '0'], sim);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Device 0: .*A770.*\n +Readings +simulated, through/);
  expect(stdout).toMatch(/Temperature: GPU +temperature 77 °C/);
  expect(stdout).toMatch(/Serial number +unsupported \[1\][^]*\n\[1\] +The driver does not report it\./);
});

test('telemetry fails with the reason for a device that has none', async () => {
  const { code, stderr } = await runCli(['telemetry', '--device', 'cpu']);
  expect({ code, stderr }).toEqual({ code: 3, stderr: expect.stringContaining('No telemetry') });
});

test('frequency --set, working alone, holds the range for its duration and then restores it', async () => {
  const sim = testSimulator('arc');
  const run = await runCli(
    ['frequency', '--allow-frequency-control', '--set', '1200', '--duration', '10ms', '--json'],
    sim,
  );
  const { devices, restored } = run.json();
  expect(devices[0].domains[0].range.value).toEqual({ minMHz: 1200, maxMHz: 1200 });
  expect(restored[0].domains[0].range.value).toEqual({ minMHz: 300, maxMHz: 2400 });
});

test('cards of one model are told apart by the index that --device takes', async () => {
  const { stdout } = await runCli(['frequency'], testSimulator('max'));
  expect(stdout.match(/^Device \d(?=: .*Max 1550)/gm)).toEqual(['Device 0', 'Device 1']);
});

test('frequency refuses a range that is not one', async () => {
  expect(await runCli(['frequency', '--set', 'fast'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('MIN-MAX'),
  });
});
