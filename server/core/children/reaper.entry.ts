import { rm } from 'node:fs/promises';
import { endTree } from './trees.ts';
import type { Remains } from './watchdog.ts';

/** Nobody is left to wait for a tidy end, and a new server may want the ports. */
const GRACE_MS = 1000;

const { folders, ...tree } = JSON.parse(process.argv[2] ?? '') as Remains;
await endTree(tree, GRACE_MS);
await Promise.allSettled(folders.map((folder) => rm(folder, { recursive: true, force: true })));
