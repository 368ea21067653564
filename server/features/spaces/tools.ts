import * as z from 'zod';
import { defineTool } from '../../core/index.ts';
import { Id, Name, Nothing } from '../../protocol/schemas.ts';
import type { Layout, LayoutNode } from '../../protocol/workbench/layout.ts';
import { type Pane, PLACEMENTS, SPACE_COLORS, type Space } from '../../protocol/workbench/spaces.ts';
import { MAX_PANES_PER_SPACE } from './panes.ts';
import type { Spaces } from './spaces.ts';

const MAX_SPLIT_DEPTH = 12;
const MAX_PARAMS_LENGTH = 64 * 1024;

const SpaceId = Id.describe('The space');
const Color = z.enum(SPACE_COLORS).describe('Its colour in the rail');
const Key = z.string().max(8192).describe('What the tab shows: a path or an id');
const Title = z.string().max(4096).describe("The tab's title");
const Params = z
  .record(z.string(), z.unknown())
  .refine((params) => JSON.stringify(params).length <= MAX_PARAMS_LENGTH, 'It may hold at most 64 KB');
const PaneIds = z.array(Id).max(MAX_PANES_PER_SPACE);
const Direction = z.enum(['row', 'column']);
const Share = z.number().min(0.001).max(1);
const Group = z.object({ groupId: Id, paneIds: PaneIds, frontPaneId: Id, size: Share });

function layoutNode(depth: number): z.ZodType<LayoutNode, LayoutNode> {
  if (depth === 0) return Group;
  const children = z.array(layoutNode(depth - 1)).max(100);
  return z.union([Group, z.object({ direction: Direction, children, size: Share })]);
}

const done = (): Record<string, never> => ({});

export const spaceTools = (spaces: Spaces) => ({
  space_list: defineTool({
    description: "List the spaces, in the rail's order.",
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({ spaces: z.array(z.custom<Space>()) }),
    run: () => ({ spaces: spaces.list() }),
  }),
  space_get: defineTool({
    description: "Read a space's tabs and their layout.",
    capabilities: ['owner', 'read'],
    input: z.object({ spaceId: SpaceId }),
    output: z.object({
      space: z.custom<Space>(),
      panes: z.array(z.custom<Pane>()),
      layout: z.custom<Layout>().optional(),
    }),
    run: ({ spaceId }) => ({
      space: spaces.get(spaceId),
      panes: spaces.panes.values(spaceId),
      layout: spaces.layouts.get(spaceId),
    }),
  }),
  space_create: defineTool({
    description: 'Make a space with no project. To make one for a folder, open the folder.',
    capabilities: ['owner'],
    input: z.object({ name: Name.describe('Its name'), color: Color.optional() }),
    output: z.object({ spaceId: z.string() }),
    run: async ({ name, color }) => ({ spaceId: (await spaces.create(name, color)).spaceId }),
  }),
  space_update: defineTool({
    description: 'Rename, colour or move a space.',
    capabilities: ['owner'],
    input: z.object({
      spaceId: SpaceId,
      name: Name.optional().describe('Its new name'),
      color: Color.optional(),
      position: z.int().min(0).optional().describe('Its place in the rail, from 0'),
    }),
    output: Nothing,
    run: ({ spaceId, ...changes }) => spaces.update(spaceId, changes).then(done),
  }),
  space_mark_shown: defineTool({
    description: 'Make a space the one that new windows show, and that tabs with no project open in.',
    capabilities: ['owner'],
    input: z.object({ spaceId: SpaceId }),
    output: Nothing,
    run: ({ spaceId }) => spaces.update(spaceId, { shownAt: Date.now() }).then(done),
  }),
  space_close: defineTool({
    description: "Close a space and its tabs. Its project's files are not touched.",
    capabilities: ['owner'],
    input: z.object({ spaceId: SpaceId }),
    output: Nothing,
    run: ({ spaceId }) => spaces.close(spaceId).then(done),
  }),
  space_open_pane: defineTool({
    description: 'Open a tab, or bring forward the one of that kind and key.',
    capabilities: ['owner'],
    input: z.object({
      spaceId: SpaceId.optional(),
      paneId: z
        .string()
        .regex(/^pane_[0-9a-f]{10}$/, 'It is pane_ and ten hexadecimal digits')
        .optional()
        .describe('The id for a new tab'),
      kind: Name.describe('The kind of tab, such as settings'),
      key: Key,
      title: Title,
      params: Params.optional().describe('Stored with the tab'),
      placement: z.enum(PLACEMENTS).optional().describe('Where a new tab goes'),
      split: z.object({ paneId: Id, direction: Direction }).optional().describe("Split that tab's group for a new tab"),
      isPreview: z.boolean().optional().describe('Let the next preview replace it'),
      focus: z.boolean().optional().describe('Give it the keyboard in every window that shows the space'),
    }),
    output: z.custom<Pane & { revision: number }>(),
    unlogged: ['params'],
    run: async (request) => {
      const pane = await spaces.showPane({ ...request, activate: true });
      return { ...pane, revision: spaces.layouts.get(pane.spaceId)?.revision ?? 0 };
    },
  }),
  space_update_pane: defineTool({
    description: 'Pin a tab, keep a preview, or change what a tab shows.',
    capabilities: ['owner'],
    input: z.object({
      paneId: Id.describe('The tab'),
      key: Key.optional(),
      title: Title.optional(),
      params: Params.optional().describe('Replaces what is stored with the tab'),
      isPinned: z.boolean().optional().describe('Keep it first in its group'),
      isPreview: z.literal(false).optional().describe('False keeps a preview open'),
    }),
    output: Nothing,
    unlogged: ['params'],
    run: ({ paneId, ...changes }) => spaces.updatePane(paneId, changes).then(done),
  }),
  space_close_panes: defineTool({
    description: 'Close tabs.',
    capabilities: ['owner'],
    input: z.object({ paneIds: PaneIds.describe('The tabs') }),
    output: Nothing,
    run: ({ paneIds }) => spaces.dismissPanes(paneIds).then(done),
  }),
  space_arrange: defineTool({
    description:
      "Set how a space's tabs are grouped and split. Tabs left out keep a place, and stay active if they were.",
    capabilities: ['owner'],
    input: z.object({
      spaceId: SpaceId,
      root: layoutNode(MAX_SPLIT_DEPTH).nullable().describe('The tree of splits and groups, as space_get gives it'),
      activePaneId: Id.optional().describe('The tab that commands act on'),
    }),
    output: z.object({ revision: z.int() }),
    unlogged: ['root'],
    run: async ({ spaceId, root, activePaneId }) => ({
      revision: (await spaces.arrange(spaceId, root, activePaneId)).revision,
    }),
  }),
});
