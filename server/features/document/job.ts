export const PAPERS = ['a4', 'letter'] as const;

/** What the worker is started with. It answers with the addresses of the images, is sent those, and sends `Made`. */
export interface Job {
  markdown: string;
  format: 'pdf' | 'docx';
  paper: (typeof PAPERS)[number];
  /** The title of a document that has no heading. */
  name: string;
}

/** Images by their address in the Markdown. */
export type ImageFiles = Map<string, Uint8Array>;

export interface Made {
  /** A page to print, or a DOCX file. */
  content: string | Uint8Array;
  /** The images that are not in it. */
  leftOut: string[];
}

export interface Picture {
  data: Uint8Array;
  type: string;
  width: number;
  height: number;
}
