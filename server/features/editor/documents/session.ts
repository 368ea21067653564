import type { WebSocket } from 'ws';
import * as z from 'zod';
import type { Dispose } from '../../../core/index.ts';
import type { EditorEvent, EditorRequest } from '../../../protocol/files/editor.ts';
import { frameReader, toFrames } from '../../../protocol/files/editor-frames.ts';
import { MAX_REQUEST_BYTES } from '../../../protocol/limits.ts';
import { failureOf } from '../../../protocol/result.ts';
import { UnreadableFile } from '../disk/errors.ts';
import { Locks } from '../disk/locks.ts';
import type { FileRef } from '../disk/reader.ts';
import { styleOf } from '../format/editorconfig.ts';
import { editsBetween } from '../text/diff.ts';
import type { Document } from './document.ts';
import type { Documents } from './documents.ts';

const Offset = z.int().min(0);
const LfText = z.string().refine((text) => !text.includes('\r'));
const Edits = z.array(z.tuple([Offset, Offset, LfText]));
const id = z.int();
const Request: z.ZodType<EditorRequest> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('open'),
    id,
    path: z.string().max(4096),
    recover: z.object({ base: LfText, sent: Edits, unsent: Edits }).optional(),
  }),
  z.object({ type: z.literal('change'), id, revision: z.int(), edits: Edits }),
  z.object({ type: z.literal('focus'), id, selection: z.tuple([Offset, Offset]).optional() }),
  z.object({ type: z.literal('close'), id }),
]);

export interface SessionHost {
  documents: Documents;
  locate(path: string): Promise<FileRef>;
  onFocus(document: Document, selection: [number, number] | undefined): void;
}

/** One window's stream for one project. Typing travels here, so it is neither audited nor queued behind tool calls. */
export class Session {
  private readonly views = new Map<number, { document: Document; close: Dispose }>();
  /** Requests for one file are handled in order. A large file does not hold up the others. */
  private readonly turns = new Locks();
  private isClosed = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly host: SessionHost,
  ) {
    const read = frameReader(MAX_REQUEST_BYTES);
    socket.on('message', (frame) => {
      try {
        const message = read(String(frame));
        if (message !== undefined) this.enqueue(Request.parse(message));
      } catch {
        socket.removeAllListeners('message').close(1002, 'That is not an editor message, or it is too long.');
      }
    });
    socket.once('close', () => {
      this.isClosed = true;
      for (const each of this.views.keys()) this.enqueue({ type: 'close', id: each });
    });
  }

  private enqueue(request: EditorRequest): void {
    this.turns
      .hold([String(request.id)], () => this.handle(request))
      .catch((error: unknown) => {
        const reason = error instanceof UnreadableFile ? error.reason : 'other';
        this.send({ type: 'failed', id: request.id, reason, message: failureOf(error).message });
      });
  }

  private async handle(request: EditorRequest): Promise<void> {
    const view = this.views.get(request.id);
    if (request.type === 'open' || request.type === 'close') {
      this.views.delete(request.id);
      try {
        if (request.type === 'open') await this.open(request);
      } finally {
        view?.close();
      }
    } else if (view && request.type === 'focus') {
      this.host.onFocus(view.document, request.selection);
    } else if (view && request.type === 'change') {
      const { document } = view;
      await this.host.documents.lock(document, async () => {
        if (document.revision !== request.revision) return this.send({ type: 'stale', id: request.id });
        await document.edit(request.edits, view);
        if (request.edits.length === 0) this.send({ type: 'accepted', id: request.id, revision: document.revision });
      });
    }
  }

  private async open({ id, path, recover }: Extract<EditorRequest, { type: 'open' }>): Promise<void> {
    const { documents } = this.host;
    const ref = await this.host.locate(path);
    const { indentation } = await styleOf(ref.absolute);
    const attach = async (document: Document): Promise<void> => {
      const typed = recover && (await document.recover(recover));
      if (this.isClosed) return;
      document.announce();
      const content = typed === undefined ? document.text : editsBetween(typed, document.text);
      this.send({ type: 'opened', id, revision: document.revision, content, state: document.state, indentation });
      const stops = [
        documents.hold(document),
        document.moved.on(() => this.send({ type: 'moved', id })),
        document.stateChanged.on((state) => this.send({ type: 'state', id, state })),
        document.changed.on(({ edits, origin }) => {
          const { revision } = document;
          this.send(origin === view ? { type: 'accepted', id, revision } : { type: 'changed', id, revision, edits });
        }),
      ];
      const close = (): void => {
        for (const stop of stops) stop();
      };
      const view = { document, close };
      this.views.set(id, view);
      documents.watch(document);
    };
    await documents.access(ref, attach, recover);
  }

  private send(event: EditorEvent): void {
    for (const frame of toFrames(event)) this.socket.send(frame);
  }
}
