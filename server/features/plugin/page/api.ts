/** What a plugin's page finds at `window.berthPlugin`. A namespace that the user did not approve is absent. */
export interface BerthPlugin {
  /** The capabilities that the user approved. */
  readonly capabilities: readonly string[];
  /** Each token is also a CSS variable of the page, as in `var(--berth-surface)`. */
  readonly theme: Theme;
  onTheme(listener: (theme: Theme) => void): Unsubscribe;
  /** Hears the manifest's palette commands, including the one that opened the tab. */
  onCommand(listener: (commandId: string) => void): Unsubscribe;
  readonly tools?: ToolsApi;
  readonly storage?: StorageApi;
  readonly cdp?: CdpApi;
  readonly ai?: AiApi;
}

export type Unsubscribe = () => void;

/** What every call rejects with. */
export interface BerthError extends Error {
  /** As in `PERMISSION_DENIED`, `LIMIT_EXCEEDED` or `CANCELLED`. */
  code: string;
}

export interface Theme {
  name: 'light' | 'dark';
  tokens: Record<string, string>;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface ToolInfo {
  name: string;
  description: string;
  capabilities: string[];
  readOnly: boolean;
  /** A JSON Schema. */
  inputSchema: object;
  outputSchema: object;
}

export interface ToolsApi {
  /** The tools that the approved capabilities cover. */
  list(): Promise<ToolInfo[]>;
  /** Leave `projectId` out: it is that of the plugin's tab. */
  call<Content = unknown>(name: string, args?: object, options?: CallOptions): Promise<Content>;
}

export interface BrowserTab {
  tabId: string;
  /** Only the origin, and no title, for a site that the plugin may not read. */
  url: string;
  title: string;
  pinned: boolean;
  /** The folder that it is pinned in. */
  folder: string | null;
  /** The name of the agent or plugin that has claimed it. */
  holder: string | null;
}

export interface StorageApi {
  /** `current` is the browser tab of this space that the user was last in, or else its newest. */
  tabs(): Promise<{ open: BrowserTab[]; pinned: BrowserTab[]; current: BrowserTab | null }>;
  get<Value = unknown>(key: string): Promise<Value | undefined>;
  /** The value is kept as JSON. */
  set(key: string, value: unknown): Promise<void>;
  delete(key: string): Promise<void>;
  keys(): Promise<string[]>;
}

export interface CdpEvent {
  tabId: string;
  /** `Inspector.detached` says that the page changed or the claim ended: ids are void, and domains are disabled. */
  method: string;
  params: unknown;
}

export interface CdpApi {
  claim(tabId: string): Promise<void>;
  release(tabId: string): Promise<void>;
  send<Result = unknown>(tabId: string, method: string, params?: object, options?: CallOptions): Promise<Result>;
  onEvent(listener: (event: CdpEvent) => void): Unsubscribe;
}

export interface AiRequest {
  prompt: string;
  system?: string;
  maxOutputTokens?: number;
}

export interface AiApi {
  /** The answer of the user's default model, piece by piece. Aborting or leaving the loop stops the model. */
  stream(request: AiRequest, options?: CallOptions): AsyncIterable<string>;
}

declare global {
  var berthPlugin: BerthPlugin;
}
