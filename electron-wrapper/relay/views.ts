// All that the relay asks of Electron. The tests put a real Chromium behind the same interface.

export type Params = Record<string, unknown>;

export interface DownloadProgress {
  state: 'inProgress' | 'completed' | 'canceled';
  receivedBytes: number;
  totalBytes: number;
}

export interface ViewListener {
  /** An event of the view's debugger. `sessionId` names a session within it, such as a frame's. */
  event(method: string, params: Params, sessionId?: string): void;
  closed(): void;
  userActed(): void;
  /** Whether input that arrives now is the server's, and so not the user's. */
  isDriven(): boolean;
  mayOpen(url: string): boolean;
  opened(popup: View, canAccessOpener: boolean): void;
  /** Asked for each request of a popup's first document, which starts before its debugger is set up. */
  mayLoad(url: string, method: string): Promise<boolean>;
  /** Says where the file goes. Undefined refuses it. */
  downloads(file: {
    url: string;
    name: string;
    cancel(): void;
  }): { path: string; report(progress: DownloadProgress): void } | undefined;
}

/** A page with a debugger of its own, which knows nothing of the browser around it. */
export interface View {
  readonly targetId: string;
  listener: ViewListener | undefined;
  send(method: string, params: Params, sessionId?: string): Promise<unknown>;
  close(): void;
}

/** A cookie jar. It denies every permission until told otherwise. */
export interface Partition {
  open(): Promise<View>;
  /** With no origin, it sets the default. */
  permit(name: string, isGranted: boolean, origin: string | undefined): unknown;
  /** Ends its use. One in memory loses its data. */
  close(): Promise<void>;
}

export interface Views {
  version: { product: string; userAgent: string };
  /** A profile's own jar, or with null a new one in memory. */
  partition(profileId: string | null): Promise<Partition>;
}
