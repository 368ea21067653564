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

type Begun = ComposerPlace & { agentId: string };
type SlashCommandSource = (place: ComposerPlace) => Promise<SlashCommand[]>;

export const composerControls: ComponentType<ComposerPlace>[] = [];
const beginnings: ((place: Begun) => Promise<unknown>)[] = [];
export const slashCommandSources: SlashCommandSource[] = [];

/** Adds a control beside the message box's pickers. Call it once, as your feature loads. */
export function addComposerControl(control: ComponentType<ComposerPlace>): void {
  composerControls.push(control);
}

/** Adds to what is offered when a message starts with `/`. The server gives a command its meaning. */
export function addSlashCommands(source: SlashCommandSource): void {
  slashCommandSources.push(source);
}

/** Lets a control apply what was chosen before the conversation existed, ahead of its first message. */
export function onConversationBegun(apply: (place: Begun) => Promise<unknown>): void {
  beginnings.push(apply);
}

export async function announceBegun(place: Begun): Promise<void> {
  for (const apply of beginnings) await apply(place);
}
