import type { Command } from 'commander';

export function addKernelCommands(_program: Command): void {}
