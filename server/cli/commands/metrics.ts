import type { Command } from 'commander';

export function addMetricCommands(_program: Command): void {}
