import { create } from 'zustand';
import { call } from '@/_client/index.ts';
import { switchSpace } from '@/_shell/index.ts';

export const usePicker = create(() => ({ isOpen: false }));

export async function openProject(path: string): Promise<void> {
  switchSpace((await call('project_open', { path })).spaceId);
}
