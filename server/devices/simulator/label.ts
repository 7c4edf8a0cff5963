/** Whether a device is one of the simulated driver's, by its name. It is for labels: nothing else may branch on it. */
export function isSimulated(deviceName: string): boolean {
  return deviceName.includes('(simulated)');
}
