import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../protocol/result.ts';
import { type Scan, scans } from './scans.ts';

const { name, file, backups }: { name: Scan; file: string; backups: string } = workerData;

try {
  parentPort?.postMessage(await scans[name](file, backups));
} catch (error) {
  // A clone of SQLite's error would lose its message.
  throw new Error(messageOf(error));
}
