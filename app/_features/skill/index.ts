import { BookOpen } from 'lucide-react';
import { lazy } from 'react';
import { call } from '@/_client/index.ts';
import type { Feature } from '@/_shell/index.ts';
import { addComposerControl, addSlashCommands } from '../agent/index.tsx';

addComposerControl(lazy(() => import('./switches.tsx')));
addSlashCommands(async (place) => (await call('skill_inspect', place)).skills.filter(({ isOn }) => isOn));

export const feature: Feature = {
  settingsPages: [
    {
      id: 'skills',
      title: 'Skills',
      icon: BookOpen,
      order: 53,
      keywords: 'SKILL.md slash commands instructions',
      component: lazy(() => import('./skills-page.tsx')),
    },
  ],
};
