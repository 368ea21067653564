import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { Attempt } from '../../protocol/agents/attempts.ts';
import { MODES } from '../../protocol/caller.ts';
import { Patch } from '../../protocol/files/versions.ts';
import { ModelName } from '../../protocol/models/models.ts';
import { Id, Nothing, ProjectId } from '../../protocol/schemas.ts';
import { Acp, MAX_MESSAGE_CHARACTERS } from '../agent/index.ts';
import { renderPatch } from '../checkpoint/index.ts';
import type { Apps } from './apps.ts';
import type { Attempts, Removal } from './attempts.ts';
import type { Progress } from './progress.ts';
import type { Services } from './services.ts';
import type { Store } from './store.ts';

const Chosen = z.object({ agentId: Id.describe("The attempt's agent") });

interface Parts {
  store: Store;
  attempts: Attempts;
  progress: Progress;
  apps: Apps;
}

export const attemptTools = ({ store, attempts, progress, apps }: Parts, { git, projects }: Services) => ({
  agent_attempts_run: defineTool({
    description: 'Send one task to several agents, each with its own worktree, dev server and cookies.',
    capabilities: ['owner', 'write-files', 'run-process'],
    timeoutMs: null,
    input: z.object({
      projectId: ProjectId,
      text: z.string().max(MAX_MESSAGE_CHARACTERS).regex(/\S/, 'The task is empty').describe('The task'),
      models: z.array(ModelName).default([]).describe('One attempt for each, as provider/model. A model may repeat'),
      acp: z.array(Acp).default([]).describe('One attempt for each ACP agent, as in [{"preset":"codex"}]'),
      mode: z.enum(MODES).optional().describe('What they may do unasked'),
      wait: z.boolean().default(false).describe('Wait until each has had its turn and its tests'),
    }),
    unlogged: ['text', 'acp'],
    output: z.object({ attempts: z.array(Attempt) }),
    run: async ({ models, acp, wait, ...task }, context) => {
      const engines = [...models.map((model) => ({ model })), ...acp.map((each) => ({ acp: each }))];
      const records = await attempts.start({ ...task, engines }, context);
      if (wait) await attempts.waitFor(records, context);
      return { attempts: records.map((record) => store.viewOf(record)) };
    },
  }),
  attempt_list: defineTool({
    description: "List a project's attempts, with their tests, cost and time.",
    capabilities: ['owner', 'read'],
    input: z.object({ projectId: ProjectId }),
    output: z.object({ attempts: z.array(Attempt) }),
    run: ({ projectId }) => ({ attempts: store.all.values(projects.get(projectId).projectId) }),
  }),
  attempt_diff: defineTool({
    description: 'Show all that an attempt has changed, committed or not.',
    capabilities: ['owner', 'read'],
    input: Chosen,
    output: Patch,
    run: ({ agentId }, { signal }) => {
      const { worktreeProjectId, base } = store.get(agentId);
      return git.snapshots.changesSince(worktreeProjectId, base, signal);
    },
    render: renderPatch,
  }),
  attempt_test: defineTool({
    description: "Run the project's test command in an attempt, and then its app again.",
    capabilities: ['owner', 'run-process'],
    timeoutMs: null,
    input: Chosen,
    output: Attempt.pick({ tests: true, problem: true }),
    run: async ({ agentId }, { signal }) => {
      const record = store.get(agentId);
      await progress.check(record, signal);
      return { tests: record.tests, problem: record.problem };
    },
  }),
  attempt_start_app: defineTool({
    description: "Start an attempt's dev server, or start it again. Missing dependencies are installed.",
    capabilities: ['owner', 'run-process'],
    input: Chosen,
    output: Attempt.pick({ processId: true }),
    run: async ({ agentId }) => {
      const record = store.get(agentId);
      await apps.start(record, true);
      return { processId: record.processId };
    },
  }),
  attempt_stop: defineTool({
    description: "Stop an attempt's preparation, agent and tests. Its files stay.",
    capabilities: ['owner'],
    input: Chosen,
    output: Nothing,
    run: ({ agentId }) => progress.stop(store.get(agentId)).then(() => ({})),
  }),
  attempt_merge: defineTool({
    description:
      "Merge an attempt's changes into the project's files, beside any uncommitted work. Nothing is committed.",
    capabilities: ['owner', 'write-files'],
    timeoutMs: null,
    input: Chosen,
    output: z.object({ conflicts: z.array(z.string()), undoCheckpointId: z.string() }),
    run: ({ agentId }, context) => attempts.merge(store.get(agentId), context),
  }),
  attempt_remove: defineTool({
    description:
      "Remove attempts with their worktrees and conversations. Each one's work is kept on its branch. One that would lose anything stays, and lists it.",
    capabilities: ['owner', 'destructive'],
    timeoutMs: null,
    input: z.object({
      agentIds: z.array(Id).min(1).max(100).describe("The attempts' agents"),
      force: z.boolean().default(false).describe('Accept the losses, such as ignored files'),
    }),
    output: z.object({
      attempts: z.array(
        z.object({ agentId: z.string(), keptBranch: z.string().nullable(), losses: z.array(z.string()) }),
      ),
    }),
    run: async ({ agentIds, force }, context) => {
      const removals: Removal[] = [];
      for (const record of [...new Set(agentIds)].map((agentId) => store.get(agentId)))
        removals.push(await attempts.remove(record, force, context));
      return { attempts: removals };
    },
  }),
});
