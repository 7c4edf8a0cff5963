import type { Command } from 'commander';

export function addMixCommands(_program: Command): void {}
