import type { ComponentType } from 'react';

export interface ComposerPlace {
  projectId: string;
  /** Undefined before the conversation has begun. */
  agentId: string | undefined;
}

export interface SlashCommand {
  name: string;
  description: string;
}

type SlashCommandSource = (place: ComposerPlace) => Promise<SlashCommand[]>;

export const composerControls: ComponentType<ComposerPlace>[] = [];
export const slashCommandSources: SlashCommandSource[] = [];

/** Adds a control beside the message box's pickers. Call it once, as your feature loads. */
export function addComposerControl(control: ComponentType<ComposerPlace>): void {
  composerControls.push(control);
}

/** Adds to what is offered when a message starts with `/`. The server gives a command its meaning. */
export function addSlashCommands(source: SlashCommandSource): void {
  slashCommandSources.push(source);
}
