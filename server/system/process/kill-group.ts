/** Kills a process that was spawned as `detached`, and all that it started. */
export function killGroup({ pid }: { pid?: number }): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has gone already.
  }
}
