import type { Command } from 'commander';

export function addHealthCommands(_program: Command): void {}
