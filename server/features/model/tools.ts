import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { ModelName, Provider, ProviderKind } from '../../protocol/models/models.ts';
import { messageOf } from '../../protocol/result.ts';
import { Id, Name, Nothing, ProjectId } from '../../protocol/schemas.ts';
import type { Models } from './models.ts';
import { findOllama, pullModel } from './ollama.ts';
import { ContextTokens } from './settings.ts';

const MAX_PROMPT = 4_000_000;
const ProviderId = Id.describe('The provider');
const BaseUrl = z.string().max(2000).optional().describe('The address of its API, as in http://localhost:8080/v1');
const ApiKey = z
  .string()
  .trim()
  .max(8000)
  .regex(/^[!-~]*$/, 'A key has no spaces or special characters')
  .optional();
const ContextSize = ContextTokens.nullable().optional().describe("Its models' context size, if it does not say itself");

export const modelTools = (models: Models) => ({
  model_provider_add: defineTool({
    description:
      'Add a server that runs models. Its key goes to the OS keychain, or to a private file where there is none.',
    capabilities: ['owner'],
    input: z.object({
      name: Name.regex(/^[^/]+$/, 'A name cannot hold /').describe("The first part of its models' names"),
      kind: ProviderKind.describe('Which API it speaks'),
      baseUrl: BaseUrl,
      apiKey: ApiKey.describe('Its key'),
      contextTokens: ContextSize,
    }),
    output: z.object({ providerId: z.string() }),
    unlogged: ['apiKey'],
    run: async ({ name, kind, ...fields }) => ({
      providerId: (await models.providers.add(name, kind, fields)).providerId,
    }),
  }),
  model_provider_update: defineTool({
    description: "Change a provider's address, key or context size.",
    capabilities: ['owner'],
    input: z.object({
      providerId: ProviderId,
      baseUrl: BaseUrl,
      apiKey: ApiKey.describe('A new key; empty removes it'),
      contextTokens: ContextSize,
    }),
    output: Nothing,
    unlogged: ['apiKey'],
    run: async ({ providerId, ...fields }) => {
      await models.providers.update(providerId, fields);
      return {};
    },
  }),
  model_provider_remove: defineTool({
    description: 'Remove a provider and its key.',
    capabilities: ['owner'],
    input: z.object({ providerId: ProviderId }),
    output: Nothing,
    run: async ({ providerId }) => {
      const { name } = models.providers.get(providerId);
      await models.providers.remove(providerId);
      const { defaultModel } = models.settings;
      if (defaultModel.get().startsWith(`${name}/`)) await defaultModel.set('');
      return {};
    },
  }),
  model_provider_list: defineTool({
    description: 'List the providers, and say where keys are kept.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ providers: z.array(Provider), keyStore: z.enum(['keychain', 'file']), keyFile: z.string() }),
    run: async () => ({
      providers: models.providers.all.values(),
      keyStore: await models.keys.place(),
      keyFile: models.keys.file,
    }),
  }),
  model_list: defineTool({
    description: 'List the models that your providers offer now.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({
      models: z.array(z.string()),
      failures: z.array(z.object({ provider: z.string(), message: z.string() })),
    }),
    run: async () => {
      const failures: { provider: string; message: string }[] = [];
      const namesOf = async (provider: Provider): Promise<string[]> => {
        try {
          return (await models.list(provider)).map((id) => `${provider.name}/${id}`);
        } catch (error) {
          failures.push({ provider: provider.name, message: messageOf(error) });
          return [];
        }
      };
      return { models: (await Promise.all(models.providers.all.values().map(namesOf))).flat(), failures };
    },
  }),
  model_find_ollama: defineTool({
    description: 'Look for an Ollama that runs on this machine.',
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ ollama: z.object({ baseUrl: z.string(), models: z.array(z.string()) }).nullable() }),
    run: async () => ({ ollama: await findOllama(models) }),
  }),
  model_pull: defineTool({
    description: 'Have an Ollama provider download a model.',
    capabilities: ['owner'],
    input: z.object({ model: ModelName }),
    output: Nothing,
    timeoutMs: null,
    run: async ({ model }, context) => {
      await pullModel(models, model, context);
      return {};
    },
  }),
  model_complete: defineTool({
    description: 'Send one prompt to a model and return its answer.',
    capabilities: ['owner'],
    input: z.object({
      prompt: z.string().min(1).max(MAX_PROMPT).describe('What to ask'),
      system: z.string().max(MAX_PROMPT).optional().describe('Instructions for the model'),
      model: ModelName.optional(),
      maxOutputTokens: z.int().positive().optional().describe('The longest answer'),
      projectId: ProjectId.optional(),
    }),
    output: z.object({ text: z.string(), isCut: z.boolean() }),
    unlogged: ['prompt', 'system'],
    timeoutMs: 600_000,
    run: ({ model = models.defaultModel(), projectId, ...completion }, { caller, signal }) =>
      models.complete(model, completion, { caller, projectId, purpose: 'completion', signal }),
  }),
});
