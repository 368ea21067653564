import { readFile, rm, stat } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { Mutex } from 'async-mutex';
import { Channel, type Core, Emitter, isSecretPath, newId, writeAtomic } from '../../../core/index.ts';
import type { ReferenceDocument } from '../../../protocol/agents/knowledge.ts';
import { documentPath, MAX_DOCUMENT_BYTES } from '../../../protocol/agents/knowledge-paths.ts';
import { ToolError } from '../../../protocol/result.ts';
import { extract } from './extract.ts';

const MAX_DOCUMENTS = 2000;
const MAX_NAME = 150;

interface NewDocument {
  replace?: boolean;
  /** Null for the library. */
  projectId: string | null;
  name: string;
  origin: string | null;
}

function checkSize(name: string, size: number): void {
  if (size > MAX_DOCUMENT_BYTES)
    throw new ToolError('LIMIT_EXCEEDED', `${name} is over ${MAX_DOCUMENT_BYTES / 2 ** 20} MB. Split it first.`);
}

function checkIsNoSecret(path: string): void {
  if (isSecretPath(path.replaceAll('\\', '/')))
    throw new ToolError(
      'PERMISSION_DENIED',
      `${path} is a secret file, and agents could read it. It is never indexed.`,
    );
}

function freeName(wanted: string, taken: ReferenceDocument[]): string {
  const { name, ext } = parse(wanted.replace(/[\s/\\\p{Cc}]+/gu, ' ').trim());
  for (let number = 1; ; number++) {
    const candidate = `${name.slice(0, MAX_NAME)}${number > 1 ? ` ${number}` : ''}${ext}`;
    if (!taken.some((each) => each.name === candidate)) return candidate;
  }
}

/** The documents that the user added to a project or to the library. Berth keeps their text, not the files. */
export class Documents {
  readonly changed = new Emitter<void>();
  readonly changes = new Channel<null>();
  private readonly turn = new Mutex();

  constructor(private readonly core: Core) {
    this.changed.on(() => this.changes.emit(null));
  }

  /** A project's own documents and the library's. */
  async list(projectId: string | null): Promise<ReferenceDocument[]> {
    const where = { OR: [{ projectId }, { projectId: null }] };
    return (await this.core.db.knowledgeDocument.findMany({ where, orderBy: { name: 'asc' } })).map((row) => ({
      ...row,
      path: documentPath(row.name, row.projectId === null),
      addedAt: row.addedAt.getTime(),
    }));
  }

  fileOf(documentId: string): string {
    return join(this.core.paths.home, 'knowledge', 'documents', `${documentId}.txt`);
  }

  async addFile(projectId: string | null, file: string, signal: AbortSignal): Promise<ReferenceDocument> {
    const stats = await stat(file).catch(() => undefined);
    if (!stats?.isFile()) throw new ToolError('NOT_FOUND', `There is no file at ${file}.`);
    checkIsNoSecret(file);
    checkSize(file, stats.size);
    return this.addBytes({ projectId, name: basename(file), origin: file }, await readFile(file), signal);
  }

  async addBytes(document: NewDocument, bytes: Buffer, signal: AbortSignal): Promise<ReferenceDocument> {
    checkIsNoSecret(document.name);
    checkSize(document.name, bytes.length);
    return this.addText(document, await extract(this.core.paths.entry('extractor'), document.name, bytes, signal));
  }

  /** A document from the same origin is replaced. Without `replace`, another of the same name is kept, and the new one numbered. */
  addText({ projectId, name, origin, replace }: NewDocument, text: string): Promise<ReferenceDocument> {
    return this.turn.runExclusive(async () => {
      const others = (await this.list(projectId)).filter((each) => each.projectId === projectId);
      const earlier = others.find(
        (each) => (origin !== null && each.origin === origin) || (replace && each.name === name),
      );
      if (!earlier && others.length >= MAX_DOCUMENTS)
        throw new ToolError('LIMIT_EXCEEDED', `There are ${MAX_DOCUMENTS} documents here already. Remove some first.`);
      const documentId = earlier?.documentId ?? newId('document');
      const addedAt = new Date();
      const row = {
        documentId,
        projectId,
        name: earlier?.name ?? freeName(name, others),
        origin,
        characters: text.length,
      };
      this.core.paths.folder('knowledge', 'documents');
      await writeAtomic(this.fileOf(documentId), text);
      const data = { ...row, addedAt };
      await this.core.db.knowledgeDocument.upsert({ where: { documentId }, create: data, update: data });
      this.changed.emit();
      return { ...row, path: documentPath(row.name, projectId === null), addedAt: addedAt.getTime() };
    });
  }

  /** Resolves to how many there were. */
  async remove(where: { documentId: string } | { projectId: string }): Promise<number> {
    const rows = await this.core.db.knowledgeDocument.findMany({ where });
    await this.core.db.knowledgeDocument.deleteMany({ where });
    await Promise.all(rows.map(({ documentId }) => rm(this.fileOf(documentId), { force: true })));
    this.changed.emit();
    return rows.length;
  }
}
