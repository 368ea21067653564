import { type ReactNode, useEffect, useState } from 'react';
import { contributions, type PaneProps, updatePane } from '@/_shell/index.ts';
import { Boundary, SegmentedControl, Toolbar } from '@/_ui/index.ts';

export default function DebugPane({ pane, reveal }: PaneProps): ReactNode {
  const sections = contributions('debugSections');
  const [sectionId, setSectionId] = useState(pane.params.section);
  useEffect(() => {
    if (reveal?.section) setSectionId(reveal.section);
  }, [reveal]);
  const { id = '', component: Section } = sections.find((section) => section.id === sectionId) ?? sections[0] ?? {};
  const show = (section: string): void => {
    setSectionId(section);
    void updatePane(pane.paneId, { params: { section } });
  };
  return (
    <>
      <Toolbar className="overflow-x-auto">
        <SegmentedControl
          label="Section"
          value={id}
          options={sections.map((section) => ({ value: section.id, label: section.title }))}
          onChange={show}
        />
      </Toolbar>
      <div className="flex min-h-0 flex-1 flex-col">
        <Boundary key={id}>{Section && <Section />}</Boundary>
      </div>
    </>
  );
}
