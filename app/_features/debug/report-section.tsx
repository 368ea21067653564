import { Download, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useQuery } from '@/_client/index.ts';
import { Banner, Button, saveFile } from '@/_ui/index.ts';
import { JsonView } from './json-view.tsx';
import { QueryView } from './query-view.tsx';

export default function ReportSection(): ReactNode {
  return (
    <QueryView query={useQuery('app_bug_report', {})}>
      {(fromServer) => {
        const report = { browser: navigator.userAgent, ...fromServer };
        const button = (
          <Button
            size="sm"
            variant="primary"
            icon={Download}
            onClick={() => saveFile('berth-bug-report.json', JSON.stringify(report, null, 2))}
          >
            Download report
          </Button>
        );
        return (
          <>
            <Banner icon={ShieldCheck} actions={button}>
              This is the whole report. It holds no secrets, file contents or prompts, and Berth sends it nowhere.
            </Banner>
            <JsonView label="Report" value={report} className="flex-1" />
          </>
        );
      }}
    </QueryView>
  );
}
