export { BIN, runCli, startBerth, type TestBerth, testEnvironment } from './berth.ts';
export { defer, scratchFolder, writeFiles } from './scratch.ts';
export { until } from './until.ts';
