import * as z from 'zod';
import type { Core, Setting } from '../../core/index.ts';
import type { Store } from './store/store.ts';

const MIB = 1024 * 1024;
/** The store is measured after this many checkpoints, or this much growth. */
const MEASURE_EVERY = 25;
const MEASURE_AFTER_BYTES = 16 * MIB;
/** Past this many files, the store is packed and what no checkpoint needs is freed. */
const MAX_LOOSE_FILES = 5000;
/** The newest checkpoints are never pruned: they are what an Undo button points at. */
const ALWAYS_KEPT = 2;

/** The bounds on checkpoints, and the pruning that keeps them. */
export class Retention {
  private readonly maxFile: Setting<number>;
  private readonly maxCount: Setting<number>;
  private readonly maxStore: Setting<number>;
  private readonly unmeasured = new WeakMap<Store, { count: number; bytes: number }>();

  constructor(private readonly core: Core) {
    this.maxFile = core.settings.define('checkpoints.maxFileMiB', {
      title: 'Largest file',
      description: 'MiB. A larger file is left out of checkpoints, and left alone by a restore.',
      schema: z.int().min(1).max(200),
      default: 10,
    });
    this.maxCount = core.settings.define('checkpoints.keep', {
      title: 'Checkpoints kept',
      description: 'For each project. The oldest automatic ones go first.',
      schema: z.int().min(ALWAYS_KEPT).max(5000),
      default: 200,
    });
    this.maxStore = core.settings.define('checkpoints.maxStoreMiB', {
      title: 'Disk space',
      description: "MiB for each project's checkpoints.",
      schema: z.int().min(1).max(1_000_000),
      default: 1024,
    });
  }

  get maxFileBytes(): number {
    return this.maxFile.get() * MIB;
  }

  /** Drops checkpoints until the project is within its bounds. */
  async prune(projectId: string, store: Store, drop: (checkpointIds: string[]) => Promise<void>): Promise<void> {
    const rows = await this.core.db.checkpoint.findMany({
      where: { projectId },
      select: { checkpointId: true, tree: true, isAutomatic: true },
      orderBy: { createdAt: 'desc' },
    });
    const newest = rows.splice(0, ALWAYS_KEPT);
    const older = rows.sort((a, b) => Number(a.isAutomatic) - Number(b.isAutomatic));
    const keepOnly = async (count: number): Promise<void> => {
      if (older.length > count) await drop(older.splice(count).map(({ checkpointId }) => checkpointId));
    };
    await keepOnly(this.maxCount.get() - ALWAYS_KEPT);
    if (!this.isDueForMeasuring(store)) return;

    const maxBytes = this.maxStore.get() * MIB;
    const { bytes, files } = await store.measure();
    if (bytes <= maxBytes && files <= MAX_LOOSE_FILES) return;
    for (;;) {
      await store.collect([...newest, ...older].map(({ tree }) => tree));
      if (older.length === 0 || (await store.measure()).bytes <= maxBytes) return;
      await keepOnly(Math.floor(older.length * 0.7));
    }
  }

  private isDueForMeasuring(store: Store): boolean {
    const { count, bytes } = this.unmeasured.get(store) ?? { count: MEASURE_EVERY, bytes: 0 };
    const now = { count: count + 1, bytes: bytes + store.takeGrowth() };
    const isDue =
      now.count >= MEASURE_EVERY || now.bytes >= Math.min(MEASURE_AFTER_BYTES, (this.maxStore.get() * MIB) / 8);
    this.unmeasured.set(store, isDue ? { count: 0, bytes: 0 } : now);
    return isDue;
  }
}
