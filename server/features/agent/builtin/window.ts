import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { Core } from '../../../core/index.ts';
import type { Editor } from '../../editor/index.ts';
import type { CallOrigin, ChatRequest, Models } from '../../model/index.ts';
import type { Projects } from '../../project/index.ts';
import { clip } from '../limits.ts';
import type { Conversations } from '../store/conversations.ts';
import type { ConversationRecord } from '../store/record.ts';
import type { Transcript } from '../store/transcript.ts';
import { briefFor } from './brief.ts';
import { compact } from './compaction.ts';
import { estimateTokens, type Fit, fitOf } from './fit.ts';
import { type Exchange, loadHistory, loadImages, promptOf } from './history.ts';
import type { Ability } from './own-tools.ts';
import { Toolbox } from './toolbox.ts';

export interface BuiltInParts {
  briefs: Set<(record: ConversationRecord) => Promise<string | undefined> | undefined>;
  core: Core;
  models: Models;
  projects: Projects;
  editor: Editor;
  conversations: Conversations;
  abilities: ReadonlyMap<string, Ability>;
}

const IMAGE_TOKENS = 1200;
/** The rest is room for the reply. */
const FULL_SHARE = 0.8;
const MIN_TOKENS = 2048;

/** What a conversation's model has in view: the brief, the tools, the memory and the recent exchanges. */
export class ContextWindow {
  readonly toolbox: Toolbox;
  history: Exchange[] = [];
  seesImages = true;
  private size: number | undefined;
  private fit: Fit = fitOf(undefined);
  private brief = '';
  private estimate = 0;
  /** How far the provider's own count lies above the estimate. */
  private undercount = 0;

  private constructor(
    private readonly parts: BuiltInParts,
    private readonly record: ConversationRecord,
    private readonly transcript: Transcript,
    readonly model: string,
    readonly origin: CallOrigin,
  ) {
    this.toolbox = new Toolbox(parts.core, record, parts.conversations.callerOf(record), parts.abilities);
  }

  static async open(
    parts: BuiltInParts,
    record: ConversationRecord,
    transcript: Transcript,
    signal: AbortSignal,
  ): Promise<ContextWindow> {
    const origin = {
      caller: parts.conversations.callerOf(record),
      projectId: record.projectId,
      purpose: 'agent',
      signal,
    };
    const window = new ContextWindow(parts, record, transcript, record.model ?? '', origin);
    const facts = await parts.models.facts(window.model);
    window.seesImages = facts.seesImages ?? true;
    window.history = await loadHistory(transcript, record.memory);
    await window.resize(facts.contextTokens);
    await window.request();
    window.undercount = Math.max(0, record.context.usedTokens - window.estimate);
    return window;
  }

  get usedTokens(): number {
    return this.estimate + this.undercount;
  }

  get isFull(): boolean {
    return this.usedTokens > this.fit.tokens * FULL_SHARE;
  }

  /** The next request. Building it also measures it. */
  async request(): Promise<ChatRequest & { tools: LanguageModelV3FunctionTool[] }> {
    const images = this.seesImages ? await loadImages(this.transcript, this.history) : new Map();
    const prompt = promptOf(this.brief, this.record.memory, this.history, {
      model: this.model,
      partLimit: this.fit.partLimit,
      images,
    });
    const request = { prompt, tools: this.toolbox.definitions(this.fit) };
    const words = JSON.stringify(request, (key, value) =>
      key === 'providerOptions' || value?.type === 'file' ? undefined : value,
    );
    this.estimate = estimateTokens(words) + images.size * IMAGE_TOKENS;
    return request;
  }

  /** Takes the provider's count for the last request and its reply, and shows it on the meter. */
  measure(reported: number | undefined): void {
    this.undercount = Math.max(0, (reported ?? 0) - this.estimate);
    this.parts.conversations.show(this.record, {
      context: { usedTokens: reported ?? this.estimate, sizeTokens: this.size ?? null },
    });
  }

  /** The provider refused the last request, so the context is smaller than was thought. */
  async shrink(): Promise<void> {
    await this.resize(Math.max(MIN_TOKENS, Math.floor(Math.min(this.fit.tokens, this.usedTokens) * 0.7)));
  }

  /** Resolves to whether there was anything to compact. */
  async compact(): Promise<boolean> {
    const { models, conversations } = this.parts;
    const origin = { ...this.origin, purpose: 'compaction' };
    conversations.show(this.record, { activity: 'Compacting the conversation' });
    try {
      const memory = await compact(
        this.history,
        this.record.memory,
        this.fit,
        this.estimate,
        async (system, prompt, maxOutputTokens) =>
          (await models.complete(this.model, { system, prompt, maxOutputTokens }, origin)).text,
      );
      if (!memory) return false;
      await conversations.save(this.record, { memory });
      this.history = await loadHistory(this.transcript, memory);
      await this.request();
      this.measure(undefined);
      await this.transcript.add({
        kind: 'notice',
        tone: 'info',
        text: 'Earlier messages were summarised to make room.',
        detail: memory.summary,
      });
      return true;
    } finally {
      await conversations.save(this.record, { activity: null });
    }
  }

  private async resize(size: number | undefined): Promise<void> {
    this.size = size;
    this.fit = fitOf(size);
    this.brief = await briefFor(this.parts, this.record.projectId, this.fit);
    for (const section of await Promise.all([...this.parts.briefs].map((brief) => brief(this.record)))) {
      if (section) this.brief += `\n\n${clip(section, this.fit.partLimit)}`;
    }
  }
}
