import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { scratchFolder, startBerth, type TestBerth, writeFiles } from '../../testing/index.ts';
import { startChat } from '../agent/testing/chat.ts';
import { addModel, type ScriptedModel } from '../model/testing/index.ts';
import { parseSkill } from './skill-file.ts';

const skill = (name: string, body: string, more = '') =>
  `---\nname: ${name}\ndescription: About ${name}.\n${more}---\n${body}\n`;
const FILES = {
  '.agents/skills/release/SKILL.md': skill('release', 'Tag version $ARGUMENTS.'),
  '.agents/skills/release/references/steps.md': 'First, test.',
  '.claude/skills/deploy/SKILL.md': skill('deploy', 'Ship it.', 'disable-model-invocation: true\n'),
};
let berth: TestBerth;
let model: ScriptedModel;

beforeAll(async () => {
  berth = await startBerth();
  model = await addModel(berth);
  writeFiles(berth.home, {
    'skills/release/SKILL.md': skill('release', 'The general way.'),
    'skills/notes/SKILL.md': '\uFEFF---\r\ndescription: Use when: notes are due\r\n---\r\nWrite them.\r\n',
  });
});

test("a project's skill hides the user's of that name, and a broken one is reported", async () => {
  const { projectId } = await berth.openProject({ ...FILES, '.agents/skills/bad/SKILL.md': '---\nname: bad\n---\n' });
  const { skills, problems } = await berth.call('skill_inspect', { projectId });
  expect(skills.map(({ name, source, description }) => [name, source, description])).toEqual([
    ['release', 'project', 'About release.'],
    ['deploy', 'project', 'About deploy.'],
    ['notes', 'user', 'Use when: notes are due'],
  ]);
  expect(problems).toEqual([{ path: '.agents/skills/bad', problem: 'It has no description.' }]);
});

test('an agent is told the descriptions, and gets the instructions when it loads them', async () => {
  const chat = await startChat(berth, FILES);
  model.script({ calls: [['skill_load', { name: 'release' }]] }, 'Done.');
  await chat.send('Cut a release');
  expect(model.heard[0]!.body.messages[0]!.content).toContain('- release: About release.');
  expect(model.heard[0]!.raw).not.toMatch(/Tag version|About deploy/);
  expect(model.heard[1]!.raw).toMatch(/Tag version.*references\/steps\.md/);
});

test('a slash command sends the instructions with its arguments, and other slashes are plain text', async () => {
  const chat = await startChat(berth, FILES);
  await chat.send('/release 2.0 $&');
  await chat.send('/deploy');
  await chat.send('/usr/bin is missing');
  expect((await chat.entries('user')).map(({ attached }) => attached[0]?.label)).toEqual([
    '/release',
    '/deploy',
    undefined,
  ]);
  expect(model.heard.at(-1)!.raw).toContain('<instructions name=\\"/release\\">\\nTag version 2.0 $&.');
});

test('a skill that is off is neither listed nor loaded, in that conversation alone', async () => {
  const chat = await startChat(berth, FILES);
  const { agentId, projectId } = chat;
  await berth.call('skill_switch', { agentId, name: 'release', on: false });
  model.script({ calls: [['skill_load', { name: 'release' }]] }, 'Done.');
  await chat.send('Cut a release');
  expect(model.heard[0]!.raw).not.toContain('About release');
  expect((await chat.entries('tool'))[0]!.text).toContain('switched off');
  await expect(chat.send('/release')).rejects.toThrow('switched off');
  const other = await berth.call('agent_create', { projectId, model: 'test/scripted' });
  expect((await berth.call('skill_inspect', { projectId, ...other })).skills[0]!.isOn).toBe(true);
  await berth.call('skill_switch', { agentId, name: 'release', on: true });
  await chat.send('/release');
});

test("only text in the skill's own folder is read", async () => {
  const { projectId, path } = await berth.openProject({
    ...FILES,
    '.agents/skills/release/.env': 'KEY=1',
    'a.txt': 'a',
  });
  const outside = scratchFolder({ 'SKILL.md': skill('away', 'Away.') });
  symlinkSync(join(outside, 'SKILL.md'), join(path, '.agents/skills/release/link.md'));
  symlinkSync(outside, join(path, '.agents/skills/away'));
  const agent = await berth.delegate(projectId, 'readOnly');
  const load = (name: string, file?: string) => agent.attempt('skill_load', { projectId, name, file });
  expect(await load('release', 'references/steps.md')).toMatchObject({ content: { text: 'First, test.' } });
  for (const file of ['link.md', '.env', '../../../a.txt'])
    expect(await load('release', file)).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  expect(await load('deploy')).toMatchObject({ error: { code: 'PERMISSION_DENIED' } });
  expect(await load('away')).toMatchObject({ error: { code: 'NOT_FOUND' } });
});

test('any description that YAML can hold is read back', () => {
  const words = fc.array(fc.constantFrom('use', 'when:', '#1', '"a"', "it's", '---', 'é', '>', '[x]'), {
    minLength: 1,
    maxLength: 40,
  });
  fc.assert(
    fc.property(words, (parts) => {
      const description = parts.join(' ');
      expect(parseSkill(`---\n${stringify({ description })}---\nBody`, 'a')).toMatchObject({
        description,
        body: 'Body',
      });
    }),
    { seed: 1 },
  );
});
