import type { ClientContext, SessionConfigOption, SessionModeState } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { AcpState } from '../../../protocol/agents/agents.ts';
import { ToolError } from '../../../protocol/result.ts';

type Picker = AcpState['options'][number];

/** Agents older than config options list their models so. */
const LegacyModels = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});
const MODE = 'session.mode';
const MODEL = 'session.model';

/** An agent's modes, models and other choices, in whichever of the protocol's three forms it offers them. */
export class Pickers {
  private configured: Picker[] = [];
  private legacy: Picker[] = [];
  private modeId = MODE;

  /** With `safeModes`, no other mode is offered or set. */
  constructor(private readonly safeModes: readonly string[] | undefined) {}

  get all(): Picker[] {
    return this.configured.length > 0 ? this.configured : this.legacy;
  }

  open(session: { modes?: SessionModeState | null; configOptions?: SessionConfigOption[] | null }): void {
    const { modes } = session;
    const models = LegacyModels.safeParse(session).data?.models;
    this.configure(session.configOptions ?? []);
    this.legacy = [
      ...(modes
        ? [{ id: MODE, name: 'Mode', value: modes.currentModeId, choices: this.safe(modes.availableModes) }]
        : []),
      ...(models
        ? [
            {
              id: MODEL,
              name: 'Model',
              value: models.currentModelId,
              choices: models.availableModels.map(({ modelId, name }) => ({ id: modelId, name })),
            },
          ]
        : []),
    ];
  }

  configure(options: SessionConfigOption[]): void {
    this.modeId = options.find(({ category }) => category === 'mode')?.id ?? MODE;
    this.configured = options
      .filter((option) => option.type === 'select')
      .map(({ id, name, category, currentValue, options: items }) => {
        const choices = items
          .flatMap((item) => ('options' in item ? item.options : [item]))
          .map(({ value, name }) => ({ id: value, name }));
        return { id, name, value: currentValue, choices: category === 'mode' ? this.safe(choices) : choices };
      });
  }

  /** Takes the agent out of a mode that is not offered, which it may start in by default. */
  async leaveUnsafeMode(agent: ClientContext, sessionId: string): Promise<void> {
    const [safest] = this.safeModes ?? [];
    const picker = this.all.find(({ id }) => id === this.modeId);
    if (safest && picker?.choices.length && !this.safeModes?.includes(picker.value))
      await this.set(agent, sessionId, picker.id, safest);
  }

  noteMode(value: string): void {
    this.note(MODE, value);
  }

  async set(agent: ClientContext, sessionId: string, id: string, value: string): Promise<void> {
    const picker = this.all.find((each) => each.id === id);
    if (!picker?.choices.some((choice) => choice.id === value)) {
      const known = (picker?.choices ?? this.all).map((each) => each.id).join(', ') || 'none';
      throw new ToolError('VALIDATION_ERROR', `The agent offers no "${picker ? value : id}". It has: ${known}.`);
    }
    if (id === MODE) await agent.request('session/set_mode', { sessionId, modeId: value });
    else if (id === MODEL) await agent.request('session/set_model', { sessionId, modelId: value });
    else
      this.configure(
        (await agent.request('session/set_config_option', { sessionId, configId: id, value })).configOptions,
      );
    this.note(id, value);
  }

  private note(id: string, value: string): void {
    this.legacy = this.legacy.map((picker) => (picker.id === id ? { ...picker, value } : picker));
  }

  private safe(modes: Picker['choices']): Picker['choices'] {
    return modes.filter(({ id }) => this.safeModes?.includes(id) ?? true).map(({ id, name }) => ({ id, name }));
  }
}
