import * as z from 'zod';
import { defineTool, type Tool } from '../../../core/index.ts';
import { failureOf, ToolError } from '../../../protocol/result.ts';
import { ProjectId } from '../../../protocol/schemas.ts';
import { answerDialog } from '../actions/navigation.ts';
import { evaluate } from '../actions/script.ts';
import type { Uploads } from '../actions/upload.ts';
import type { Driver } from '../driver.ts';
import { checkIsReady } from '../observation/news.ts';
import { MAX_BYTES, oneLine, passage, untrusted } from '../observation/text.ts';
import type { Visit } from '../tab/visit.ts';
import { beyondControl } from '../trust/access.ts';
import { Observed, Ref, renderObserved, Script, TabId } from './schemas.ts';
import { STEPS, type Step, type StepName } from './steps.ts';

const MAX_STEPS = 50;
const BATCH_MS = 130_000;
const TYPED = ['text', 'fields', 'keys', 'option'];

type Action<Shape extends z.ZodRawShape> = Tool<
  z.ZodObject<Shape & { tabId: typeof TabId }>,
  typeof Observed,
  readonly ['control-browser']
>;

function actionTool<Shape extends z.ZodRawShape>(
  driver: Driver,
  { description, shape, run }: Step<Shape>,
): Action<Shape> {
  const tool: Action<Record<never, never>> = {
    description,
    capabilities: ['control-browser'],
    input: z.object({ tabId: TabId, ...shape }),
    output: Observed,
    unlogged: TYPED,
    subject: async ({ tabId, ...input }, caller) => ({
      ...(await driver.heldSubjectOf(tabId, caller)),
      preview: () => ({ code: driver.describe(tabId, caller, input) }),
    }),
    run: async ({ tabId, ...input }, context) => ({
      observation: await driver.act(tabId, context, (visit) => run(visit, input as never)),
    }),
    render: renderObserved,
  };
  return tool as unknown as Action<Shape>;
}

/** Checks every step before any runs. */
function parseSteps(steps: { do: StepName }[]): ((visit: Visit) => Promise<void>)[] {
  return steps.map(({ do: name, ...args }, index) => {
    const { shape, run }: Step = STEPS[name];
    const parsed = z.strictObject(shape).safeParse(args);
    if (parsed.success) return (visit) => run(visit, parsed.data);
    throw new ToolError(
      'VALIDATION_ERROR',
      `Step ${index + 1} (${name}): ${oneLine(z.prettifyError(parsed.error), 300)}`,
    );
  });
}

async function runSteps(visit: Visit, steps: ((visit: Visit) => Promise<void>)[]): Promise<void> {
  for (const [index, run] of steps.entries()) {
    try {
      visit.beginStep();
      visit.unrun = steps.length - index - 1;
      await run(visit);
    } catch (error) {
      const { code, message } = failureOf(error);
      throw new ToolError(
        code,
        `Step ${index + 1} of ${steps.length} failed, after those before it were done: ${message}`,
      );
    }
  }
}

export const actionTools = (driver: Driver, uploads: Uploads) => ({
  browser_click: actionTool(driver, STEPS.click),
  browser_type: actionTool(driver, STEPS.type),
  browser_fill: actionTool(driver, STEPS.fill),
  browser_select: actionTool(driver, STEPS.select),
  browser_check: actionTool(driver, STEPS.check),
  browser_press: actionTool(driver, STEPS.press),
  browser_hover: actionTool(driver, STEPS.hover),
  browser_scroll: actionTool(driver, STEPS.scroll),
  browser_drag: actionTool(driver, STEPS.drag),
  browser_batch: {
    ...actionTool(driver, {
      description: 'Run several actions in order, stopping at a failure.',
      shape: {
        steps: z
          .array(z.looseObject({ do: z.enum(Object.keys(STEPS) as StepName[]) }))
          .min(1)
          .max(MAX_STEPS)
          .describe('Each with the arguments of browser_<do>'),
      },
      run: (visit, { steps }) => runSteps(visit, parseSteps(steps)),
    }),
    unlogged: ['steps'],
    timeoutMs: BATCH_MS,
  },
  browser_upload: actionTool(driver, {
    description: 'Give project files to a file field or upload button.',
    shape: {
      ref: Ref.optional(),
      paths: z.array(z.string().min(1).max(4096)).min(1).max(100).describe('In the project'),
      projectId: ProjectId.optional(),
    },
    run: (visit, { ref, paths, projectId }) => uploads.upload(visit, ref, paths, projectId),
  }),
  browser_dialog: defineTool({
    description: 'Answer an alert, confirm or prompt.',
    capabilities: ['control-browser'],
    input: z.object({
      tabId: TabId,
      accept: z.boolean().describe('OK or Cancel'),
      text: z.string().max(10_000).optional().describe('For a prompt'),
    }),
    output: Observed,
    unlogged: ['text'],
    subject: ({ tabId }, caller) => driver.heldSubjectOf(tabId, caller),
    run: async ({ tabId, accept, text }, context) => ({
      observation: await driver.act(tabId, context, (visit) => answerDialog(visit, accept, text), {
        passesDialog: true,
      }),
    }),
    render: renderObserved,
  }),
  browser_evaluate: defineTool({
    description: "Run JavaScript in the page. Outside the project's own sites the user is asked.",
    capabilities: ['control-browser'],
    input: z.object({ tabId: TabId, expression: Script.describe('A promise is awaited') }),
    output: z.object({ value: z.unknown() }),
    unlogged: ['expression'],
    subject: async ({ tabId, expression }, caller) =>
      beyondControl('site-script', (await driver.heldSubjectOf(tabId, caller)).site, { code: expression }),
    run: ({ tabId, expression }, context) =>
      driver.change(
        tabId,
        context,
        (visit) => evaluate(visit, expression),
        async (visit, value) => {
          if (value === undefined) await checkIsReady(visit);
          return { value };
        },
      ),
    render: ({ value }) =>
      untrusted(passage(JSON.stringify(value ?? null), 0, MAX_BYTES).replace(/ \(from: \d+\)$/, '')),
  }),
});
