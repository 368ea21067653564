export { CHROMIUM, launchBrowser, newWindow, VIEWPORT, waitForText } from './chromium.ts';
export { countingRelay, listenOnLoopback, startModel } from './network.ts';
export { browserPeersFolder, pythonDocsFolder } from './peers.ts';
export { busyMs, memoryMiB } from './processes.ts';
export { cleanUp, defer, scratchFolder, sourceFiles, writeFiles } from './scratch.ts';
export { besideCodeServer, type Start, showTerminal } from './side-by-side.ts';
export { PARAGRAPH, store, storeConversation } from './stored.ts';
export { median, percentile, ROUNDS, type Row, race, type Suite, timed } from './suite.ts';
export { type BenchBerth, BIN, startBerth, startCodeServer, type Workbench } from './workbenches.ts';
