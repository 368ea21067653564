/** Berth's plugin for tsserver, in whose process this folder's code runs. */
import type * as TypeScript from 'typescript';
import { keepOlderDefaults } from './older-projects.ts';
import { vueSupport } from './vue.ts';

const init: TypeScript.server.PluginModuleFactory = (modules) => {
  const vue = vueSupport(modules);
  return {
    ...vue,
    create(info) {
      keepOlderDefaults(modules.typescript, info.project);
      return vue.create(info);
    },
  };
};

export default init;
