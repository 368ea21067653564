import { endTree, type Tree } from './trees.ts';

/** Nobody is left to wait for a tidy end, and a new server may want the ports. */
const GRACE_MS = 1000;

await endTree(JSON.parse(process.argv[2] ?? '') as Tree, GRACE_MS);
