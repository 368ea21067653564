'use client';

import type { ReactNode } from 'react';
import { useCollection, useConnection } from '@/_client/index.ts';

export default function Page(): ReactNode {
  const { status } = useConnection();
  const projects = useCollection('projects');
  return <main data-connection={status}>{projects?.map((project) => project.name).join(', ')}</main>;
}
