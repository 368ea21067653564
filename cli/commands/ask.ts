import type { Command } from 'commander';

export function addAskCommands(_program: Command): void {}
