export interface FileChange {
  /** Relative to the project, with `/`. */
  path: string;
  /**
   * An atomic save, which renames a new file over the old one, may read as `created`. A deleted
   * folder stands for all that it held.
   */
  type: 'created' | 'changed' | 'deleted';
}

export interface FileChanges {
  changes: FileChange[];
  /** Anything may have changed: watching has just begun, or too much happened to list. */
  rescan: boolean;
  /** Something changed in the project's `.git`, whose paths are never in `changes`. */
  git: boolean;
}

export interface WatchState {
  projectId: string;
  /** `limited`: the system refused to watch, so a rescan is announced every few seconds. `missing`: the folder is gone. */
  status: 'starting' | 'live' | 'limited' | 'missing';
  /** The cause and the remedy, when it is limited or missing. */
  message?: string;
}
