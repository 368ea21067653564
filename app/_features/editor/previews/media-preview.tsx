import { mediaTypeOf } from '@protocol/files/editor.ts';
import { baseName } from '@protocol/files/paths.ts';
import type { ReactNode } from 'react';
import { ErrorState, Loading } from '@/_ui/index.ts';
import type { ProjectFile } from '../monaco/api.ts';
import { useMediaUrl } from './media.ts';
import { Pdf } from './pdf.tsx';
import { Picture } from './picture.tsx';

export default function MediaPreview({ file: { projectId, path } }: { file: ProjectFile }): ReactNode {
  const { urlOf, error, reload } = useMediaUrl(projectId);
  if (error) return <ErrorState message={error} onRetry={reload} />;
  if (!urlOf) return <Loading />;
  const View = mediaTypeOf(path) === 'application/pdf' ? Pdf : Picture;
  return <View url={urlOf(path)} name={baseName(path)} />;
}
