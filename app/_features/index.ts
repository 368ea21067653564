import type { Feature } from '@/_shell/index.ts';
import { feature as access } from './access';
import { feature as agent } from './agent';
import { feature as attempt } from './attempt';
import { feature as audit } from './audit';
import { feature as browser } from './browser';
import { feature as checkpoint } from './checkpoint';
import { feature as connector } from './connector';
import { feature as debug } from './debug';
import { feature as desktop } from './desktop';
import { feature as document } from './document';
import { feature as driver } from './driver';
import { feature as editor } from './editor';
import { feature as files } from './files';
import { feature as git } from './git';
import { feature as knowledge } from './knowledge';
import { feature as language } from './language';
import { feature as memory } from './memory';
import { feature as model } from './model';
import { feature as permission } from './permission';
import { feature as plugin } from './plugin';
import { feature as policy } from './policy';
import { feature as process } from './process';
import { feature as project } from './project';
import { feature as proxy } from './proxy';
import { feature as recovery } from './recovery';
import { feature as research } from './research';
import { feature as run } from './run';
import { feature as settings } from './settings';
import { feature as skill } from './skill';
import { feature as terminal } from './terminal';
import { feature as usage } from './usage';

export const features: Feature[] = [
  project,
  files,
  editor,
  language,
  terminal,
  process,
  run,
  git,
  checkpoint,
  browser,
  driver,
  agent,
  model,
  desktop,
  knowledge,
  memory,
  plugin,
  attempt,
  research,
  skill,
  connector,
  document,
  usage,
  policy,
  proxy,
  permission,
  access,
  audit,
  recovery,
  settings,
  debug,
];
