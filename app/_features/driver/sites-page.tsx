import type { ReactNode } from 'react';
import { useProjectId } from '@/_shell/index.ts';
import { OwnSites } from './own-sites.tsx';
import { SiteRules } from './site-rules.tsx';

export default function SitesPage(): ReactNode {
  const projectId = useProjectId();
  return (
    <>
      {projectId && <OwnSites projectId={projectId} />}
      <SiteRules />
    </>
  );
}
