import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { NeedKind, SiteRule } from '../../protocol/access/permissions.ts';
import { CAPABILITIES, MODES } from '../../protocol/caller.ts';
import { covers } from './coverage.ts';
import { judge } from './policy.ts';
import { isSecretPath } from './secrets.ts';

fc.configureGlobal({ seed: 20270102, numRuns: 500 });

const agent = (mode) => ({ kind: 'mcp', id: 'a', name: 'a', projectId: 'here', mode });
const segment = fc.constantFrom('src', 'src-old', 'a b', 'é', '.env', 'index.ts');
const path = fc.array(segment, { minLength: 1, maxLength: 4 }).map((parts) => parts.join('/'));
const site = fc.record({
  origin: fc.constant('https://shop.test'),
  own: fc.boolean(),
  rule: fc.option(fc.constantFrom(...SiteRule.options), { nil: undefined }),
});
const subject = fc.record(
  { paths: fc.array(path, { maxLength: 2 }), command: fc.string(), site },
  { requiredKeys: [] },
);
const grants = fc.array(
  fc.record({
    kind: fc.constantFrom(...NeedKind.options),
    target: fc.oneof(path, fc.constantFrom('.', '@own', 'demo', 'https://shop.test')),
  }),
);
const effects = fc.subarray(
  CAPABILITIES.filter((each) => each !== 'read' && each !== 'owner'),
  { minLength: 1 },
);
const mode = fc.constantFrom(...MODES);

describe('whatever is granted', () => {
  test('read-only mode refuses every effect', () => {
    fc.assert(
      fc.property(
        effects,
        subject,
        grants,
        (capabilities, what, held) => 'refusal' in judge(agent('readOnly'), 'demo', capabilities, what, held),
      ),
    );
  });

  test('another project is refused', () => {
    fc.assert(
      fc.property(
        mode,
        subject,
        grants,
        (each, what, held) => 'refusal' in judge(agent(each), 'demo', ['read'], { ...what, projectId: 'there' }, held),
      ),
    );
  });

  test('a write inside .git is refused', () => {
    const git = fc.constantFrom(
      '.git',
      '.GIT/config',
      'vendor/lib/.git/hooks/pre-commit',
      'GIT~1/config',
      '.git./config',
    );
    fc.assert(
      fc.property(
        mode,
        git,
        grants,
        (each, target, held) => 'refusal' in judge(agent(each), 'demo', ['write-files'], { paths: [target] }, held),
      ),
    );
  });

  test("a consequential action on another's site is never let through", () => {
    const what = { needs: [{ kind: 'site-action', target: 'https://shop.test' }] };
    fc.assert(
      fc.property(mode, site, grants, (each, where, held) => {
        const verdict = judge(
          agent(each),
          'demo',
          ['control-browser'],
          { ...what, site: { ...where, own: false } },
          held,
        );
        return 'refusal' in verdict || verdict.missing.some(({ kind }) => kind === 'site-action');
      }),
    );
  });
});

test('in ask mode, with no grant and no site rule, every effect asks', () => {
  fc.assert(
    fc.property(effects, subject, (capabilities, what) => {
      const ruleless = { ...what, site: what.site && { ...what.site, rule: undefined } };
      return judge(agent('ask'), 'demo', capabilities, ruleless, []).missing.length > 0;
    }),
  );
});

test('granting what is missing lets the call through', () => {
  fc.assert(
    fc.property(effects, subject, (capabilities, what) => {
      const { missing } = judge(agent('ask'), 'demo', capabilities, what, []);
      fc.pre(missing !== undefined);
      expect(judge(agent('ask'), 'demo', capabilities, what, missing)).toEqual({ missing: [] });
    }),
  );
});

test.each([
  ['ask', { own: true }, 'read', 'runs'],
  ['ask', { own: true }, 'control-browser', 'asks'],
  ['ask', { own: false }, 'read', 'asks'],
  ['ask', { own: false, rule: 'read' }, 'read', 'runs'],
  ['ask', { own: false, rule: 'control' }, 'control-browser', 'runs'],
  ['auto', { own: false }, 'control-browser', 'runs'],
  ['auto', { own: false, rule: 'ask' }, 'read', 'asks'],
  ['auto', { own: false, rule: 'read' }, 'control-browser', 'is refused'],
  ['auto', { own: true, rule: 'none' }, 'read', 'is refused'],
])('in %s mode on a site %j, %s %s', (each, where, capability, expected) => {
  const verdict = judge(agent(each), 'demo', [capability], { site: { origin: 'https://shop.test', ...where } }, []);
  expect(verdict.refusal ? 'is refused' : verdict.missing.length ? 'asks' : 'runs').toBe(expected);
});

test('a secret file needs its own grant, in auto mode and with the whole project granted', () => {
  expect(
    judge(agent('auto'), 'demo', ['write-files'], { paths: ['api/.env'] }, [{ kind: 'write', target: '.' }]),
  ).toEqual({
    missing: [{ kind: 'secret', target: 'api/.env' }],
  });
});

test('secret files are known by name', () => {
  const secret = [
    '.env',
    'a/.env.local',
    '.ENV.production',
    'prod.env',
    '.env copy',
    '.env copy 2.local',
    'credentials copy.json',
    '.ssh copy/config',
    'id_rsa',
    'certs/server.key',
    'tls.pem',
    '.npmrc',
    '.ssh/config',
    '.git/config',
  ];
  const plain = [
    '.env.example',
    '.env copy.example',
    'id_rsa.pub',
    'src/env.ts',
    'environment.json',
    'keys.ts',
    '.gitignore',
    '.github/ci.yml',
  ];
  expect([...secret, ...plain].filter(isSecretPath)).toEqual(secret);
});

test('a path grant covers by whole segments', () => {
  fc.assert(
    fc.property(path, path, (granted, target) => {
      const parts = target.split('/');
      const isInside = granted.split('/').every((part, index) => part === parts[index]);
      return covers({ kind: 'write', target: granted }, { kind: 'write', target }) === isInside;
    }),
  );
});

describe('a grant for commands that start with `npm test`', () => {
  const allows = (target) => covers({ kind: 'command', target: 'npm test *' }, { kind: 'command', target });

  test('covers plain arguments, and no longer word', () => {
    expect(
      ['npm test', 'npm test -- --watch=false src/a.test.ts', "npm test -t 'a b'", 'npm tests', 'npm  test'].map(
        allows,
      ),
    ).toEqual([true, true, true, false, false]);
  });

  test('covers nothing with which a shell chains, redirects or expands', () => {
    const special = fc.constantFrom(...';&|<>$`(){}\n\r\\*?!~%^#');
    fc.assert(
      fc.property(
        fc.string(),
        special,
        fc.string(),
        (before, character, after) => !allows(`npm test ${before}${character}${after}`),
      ),
    );
  });
});
