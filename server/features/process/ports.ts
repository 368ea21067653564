import { Collection, type Core, Emitter } from '../../core/index.ts';
import type { OsProcess, Port } from '../../protocol/processes/process.ts';
import { pathWithin } from '../project/index.ts';
import { UrlHints } from './addresses.ts';
import { folderOf, heldBy, type ListeningSocket, listeningSockets } from './sockets.ts';

export interface PortSource {
  processId: string;
  projectId: string;
  /** An adopted process. */
  pid: number;
  /** When given, a listener that works outside this folder is not the project's own. */
  within?: string | undefined;
}

export interface PortWatch {
  /** Output suggests that a port may have opened or closed, and may name its address. */
  noteOutput(text: string): void;
  dispose(): void;
}

interface Watched extends PortSource {
  hints: UrlHints;
}

interface Holder {
  source: Watched;
  process: OsProcess;
  isOwn: boolean;
}

/** The pause between looks starts short after activity and doubles up to the longest. */
const SHORTEST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = process.platform === 'linux' ? 1600 : 6400;
/** What answers on these programs' ports is somewhere else, perhaps in production. */
const TUNNELS = /^(ssh|autossh|socat|kubectl|cloudflared|ngrok|cloud.sql.proxy|session-manager.*|flyctl|tsh)$/;
/** Node's inspector prints a link to its help, but is no page. */
const INSPECTOR_PORT = 9229;

/** The ports on which watched process trees really listen. */
export class Ports {
  readonly all = new Collection<Port>({ scopeOf: (port) => port.projectId });
  /** Fires with the project whose ports changed. */
  readonly changed = new Emitter<string>();
  private readonly sources = new Set<Watched>();
  /** Trees are searched only for sockets not seen before. Undefined marks someone else's. */
  private holders = new Map<string, Holder | undefined>();
  private sockets: ListeningSocket[] = [];
  private lastScan: Promise<void> = Promise.resolve();
  private nextScan: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private pauseMs = LONGEST_PAUSE_MS;

  constructor(private readonly core: Core) {}

  watch(given: PortSource): PortWatch {
    const source = { ...given, hints: new UrlHints() };
    this.sources.add(source);
    this.lookAfter(SHORTEST_PAUSE_MS);
    return {
      noteOutput: (text) => {
        if (source.hints.read(text)) void this.refresh();
        if (this.pauseMs > 2 * SHORTEST_PAUSE_MS && text.includes('\n')) this.lookAfter(2 * SHORTEST_PAUSE_MS);
      },
      dispose: () => {
        this.sources.delete(source);
        this.publish();
      },
    };
  }

  /** A process's ports, the likeliest page first. */
  of(processId: string): Port[] {
    const hints = [...this.sources].find((source) => source.processId === processId)?.hints;
    const rankOf = ({ port }: Port): number => hints?.rankOf(port) ?? port;
    const ports = this.all.values().filter((port) => port.processId === processId);
    return ports.sort((a, b) => rankOf(a) - rankOf(b));
  }

  /** Resolves after a look that began no earlier than this call. */
  refresh(): Promise<void> {
    this.nextScan ??= this.lastScan.then(() => {
      this.nextScan = undefined;
      this.lastScan = this.scan().catch((error) => this.core.log.warn({ err: error }, 'ports could not be read'));
      return this.lastScan;
    });
    return this.nextScan;
  }

  private lookAfter(pauseMs: number): void {
    clearTimeout(this.timer);
    this.pauseMs = pauseMs;
    this.timer = setTimeout(() => {
      if (this.sources.size === 0) return;
      this.lookAfter(Math.min(LONGEST_PAUSE_MS, pauseMs * 2));
      void this.refresh();
    }, pauseMs).unref();
  }

  private async scan(): Promise<void> {
    if (this.sources.size === 0) return;
    const sockets = await listeningSockets();
    const found = await this.findHolders(sockets.filter(({ id }) => !this.holders.has(id)));
    this.holders = new Map(sockets.map(({ id }) => [id, found.get(id) ?? this.holders.get(id)]));
    this.sockets = sockets;
    this.publish();
  }

  private async findHolders(sockets: ListeningSocket[]): Promise<Map<string, Holder>> {
    const found = new Map<string, Holder>();
    if (sockets.length === 0) return found;
    const sources = [...this.sources];
    const trees = await this.core.children.membersOf(sources.map(({ pid }) => pid));
    for (const source of sources) {
      for (const member of trees.get(source.pid) ?? []) {
        for (const { id } of await heldBy(member.pid, sockets)) {
          const isInside =
            !source.within || pathWithin(source.within, (await folderOf(member.pid)) ?? '/') !== undefined;
          if (!found.has(id)) found.set(id, { source, process: member, isOwn: isInside && !TUNNELS.test(member.name) });
        }
      }
    }
    return found;
  }

  private publish(): void {
    const ports = new Map<string, Port>();
    for (const { id, address, port } of this.sockets) {
      const holder = this.holders.get(id);
      if (!holder || !this.sources.has(holder.source) || port === INSPECTOR_PORT) continue;
      const { processId, projectId, hints } = holder.source;
      const key = `${processId}:${port}`;
      const addresses = [...new Set([...(ports.get(key)?.addresses ?? []), address])];
      const { pid, name: program } = holder.process;
      const url = hints.urlOf(port, addresses);
      ports.set(key, {
        port,
        addresses,
        url,
        pid,
        program,
        projectId,
        processId,
        isOwn: holder.isOwn,
        isAnnounced: hints.has(port),
      });
    }
    const before = new Set(this.all.values());
    this.all.replace(ports);
    // An item that did not change is still the same object.
    const added = this.all.values().filter((port) => !before.delete(port));
    for (const projectId of new Set([...added, ...before].map((port) => port.projectId))) this.changed.emit(projectId);
  }
}
