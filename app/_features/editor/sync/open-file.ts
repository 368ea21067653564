import {
  type DocumentState,
  type EditorEvent,
  type Indentation,
  spanningEdit,
  type TextEdit,
  type Unreadable,
} from '@protocol/files/editor.ts';
import { createStore } from 'zustand';
import type { Monaco, ProjectFile, TextModel } from '../monaco/api.ts';
import { Link, type Party } from './link.ts';
import { applyToModel, createModel, editsOf } from './model.ts';
import { keep } from './outbox.ts';
import { Replica } from './replica.ts';

export interface FileView {
  model?: TextModel | undefined;
  state?: DocumentState;
  indentation?: Indentation;
  /** With a model, this is why typing could not be stored. */
  failure?: { reason: Unreadable; message: string } | undefined;
  /** Whether the server has all that was typed. */
  isSettled: boolean;
  isOffline: boolean;
  isMoved?: boolean;
}

/** Storing typing in the browser copies the whole text, so a longer one waits to see whether the server answers. */
const KEPT_AT_ONCE_LENGTH = 256 * 1024;
const KEEP_DELAY_MS = 300;
const RETRY_MS = 3000;

/** A file's model in this window, kept in step with the server's document. */
export class OpenFile implements Party {
  readonly view = createStore<FileView>(() => ({ isSettled: true, isOffline: false }));
  /** Whether closing the window now would lose typing. */
  isAtRisk = false;
  onTyped: (() => void) | undefined;
  private readonly link: Link;
  private readonly id: number;
  private replica: Replica | undefined;
  /** Undefined until the server has answered `open`. */
  private revision: number | undefined;
  private isApplying = false;
  private isOpening = false;
  private isClosed = false;
  private keepTimer: ReturnType<typeof setTimeout> | undefined;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private keepRound = 0;

  constructor(
    readonly monaco: Monaco,
    readonly file: ProjectFile,
  ) {
    this.link = Link.of(file.projectId);
    this.id = this.link.join(this);
    this.onConnect();
  }

  /** Resolves once `isTrue` holds of the view. */
  until(isTrue: (view: FileView) => unknown): Promise<FileView> {
    return new Promise((resolve) => {
      const check = (view: FileView): void => {
        if (!isTrue(view)) return;
        stop();
        resolve(view);
      };
      const stop = this.view.subscribe(check);
      check(this.view.getState());
    });
  }

  reportFocus(selection: [number, number] | undefined): void {
    this.link.send({ type: 'focus', id: this.id, selection });
  }

  /** Gives up the model. What was typed still goes to the server. */
  async close(): Promise<void> {
    const { model } = this.view.getState();
    this.isClosed = true;
    this.view.setState({ model: undefined });
    model?.dispose();
    await this.until(({ isSettled }) => isSettled);
    clearTimeout(this.retryTimer);
    this.link.leave(this.id);
  }

  onConnect(): void {
    if (!this.link.isUp || this.isOpening) return;
    const recover = this.replica?.unconfirmed;
    this.replica?.sendAll();
    this.revision = undefined;
    this.isOpening = true;
    this.link.send({ type: 'open', id: this.id, path: this.file.path, recover });
  }

  onDisconnect(): void {
    this.revision = undefined;
    this.isOpening = false;
    this.view.setState({ isOffline: true });
  }

  onEvent(event: EditorEvent): void {
    if (event.type === 'opened') this.begin(event);
    else if (event.type === 'failed') this.fail(event);
    else if (event.type === 'moved') this.view.setState({ isMoved: true });
    else if (this.revision === undefined) return;
    else if (event.type === 'state') this.view.setState({ state: event.state });
    else {
      if (event.type === 'changed') this.receive(event.edits);
      else this.replica?.accept();
      if (event.type !== 'stale') this.revision = event.revision;
    }
    this.proceed();
  }

  private begin({ content, revision, state, indentation }: Extract<EditorEvent, { type: 'opened' }>): void {
    if (this.replica) {
      this.replica.accept();
      this.receive(typeof content === 'string' ? [spanningEdit(this.replica.confirmedText, content)] : content);
    } else if (typeof content === 'string' && !this.isClosed) {
      const replica = new Replica(content);
      const model = createModel(this.monaco, this.file, content, indentation);
      model.onDidChangeContent((change) => {
        if (this.isApplying) return;
        for (const edits of editsOf(change)) replica.type(edits);
        this.proceed();
        this.onTyped?.();
      });
      this.replica = replica;
      this.view.setState({ model });
    }
    this.revision = revision;
    this.isOpening = false;
    this.view.setState({ state, indentation, failure: undefined, isOffline: false });
  }

  private fail({ reason, message }: Extract<EditorEvent, { type: 'failed' }>): void {
    this.revision = undefined;
    this.isOpening = false;
    this.view.setState({ failure: { reason, message }, isOffline: false });
    clearTimeout(this.retryTimer);
    if (this.replica || reason === 'missing') this.retryTimer = setTimeout(() => this.onConnect(), RETRY_MS);
  }

  private receive(edits: TextEdit[]): void {
    const { model } = this.view.getState();
    const mapped = this.replica?.receive(edits) ?? [];
    if (!model || mapped.length === 0) return;
    this.isApplying = true;
    try {
      applyToModel(model, mapped);
    } finally {
      this.isApplying = false;
    }
  }

  /** Sends what can be sent, and keeps the rest safe. */
  private proceed(): void {
    const { replica, revision, id } = this;
    if (!replica) return;
    const edits = revision === undefined ? undefined : replica.next();
    if (edits && revision !== undefined) this.link.send({ type: 'change', id, revision, edits });
    const { isSettled } = replica;
    if (isSettled && this.view.getState().isSettled) return;
    this.isAtRisk = !isSettled;
    this.keepRound++;
    if (isSettled || replica.confirmedLength < KEPT_AT_ONCE_LENGTH) this.keepInBrowser();
    else this.keepTimer ??= setTimeout(() => this.keepInBrowser(), KEEP_DELAY_MS);
    if (isSettled !== this.view.getState().isSettled) this.view.setState({ isSettled });
  }

  private keepInBrowser(): void {
    clearTimeout(this.keepTimer);
    this.keepTimer = undefined;
    const round = this.keepRound;
    // If the browser has no room, the typing stays at risk, and closing the window asks first.
    keep(this.id, this.file, this.replica?.unconfirmed).then(
      () => {
        if (round === this.keepRound) this.isAtRisk = false;
      },
      () => {},
    );
  }
}
