import * as z from 'zod';
import { defineTool } from '../../../core/index.ts';
import { SiteRule } from '../../../protocol/access/permissions.ts';
import { DEFAULT_PROFILE } from '../../../protocol/browser/browser.ts';
import { Id, Nothing, ProjectId } from '../../../protocol/schemas.ts';
import type { Projects } from '../../project/index.ts';
import type { Driver } from '../driver.ts';
import { toOrigin } from '../trust/sites.ts';

const Origin = z.string().min(1).max(2000).describe('As in https://staging.example.com');
const Stored = z.object({ origin: z.string() });

export const siteTools = ({ sites, browser }: Driver, projects: Projects) => ({
  site_list: defineTool({
    description: "List the rules for agents' access to sites, and the origins marked as a project's own.",
    capabilities: ['owner', 'read'],
    input: Nothing,
    output: z.object({
      rules: z.array(Stored.extend({ profileId: z.string(), rule: SiteRule })),
      own: z.array(Stored.extend({ projectId: z.string() })),
    }),
    run: () => ({ rules: sites.rules.values(), own: sites.marked.values() }),
  }),
  site_set_rule: defineTool({
    description: "Set what agents may do on an origin, in a browser profile's tabs.",
    capabilities: ['owner'],
    input: z.object({
      origin: Origin,
      rule: z
        .enum([...SiteRule.options, 'default'])
        .describe("default removes the rule, leaving it to each agent's mode"),
      profileId: Id.default(DEFAULT_PROFILE).describe('The browser profile'),
    }),
    output: Stored,
    run: async ({ origin: typed, rule, profileId }) => {
      const origin = toOrigin(typed);
      if (rule !== 'default') browser.profiles.get(profileId);
      await sites.setRule(profileId, origin, rule === 'default' ? undefined : rule);
      return { origin };
    },
  }),
  site_mark_own: defineTool({
    description: "Mark an origin as a project's own, so that its agents treat it like one of its dev servers.",
    capabilities: ['owner'],
    input: z.object({
      projectId: ProjectId,
      origin: Origin,
      own: z.boolean().default(true).describe('False removes the mark'),
    }),
    output: Stored,
    run: async ({ projectId, origin: typed, own }) => {
      const origin = toOrigin(typed);
      if (own) projects.get(projectId);
      await sites.markOwn(projectId, origin, own);
      return { origin };
    },
  }),
});
