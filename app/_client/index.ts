export { restoreAddress, setFragment } from './address.ts';
export { attempt, type CallOptions, call, isCancelled, openStream } from './call.ts';
export { useConnection } from './connection.ts';
export {
  readCollection,
  useChannel,
  useCollection,
  useItem,
  useSetting,
  watchChannel,
  watchCollection,
} from './topics.ts';
export { type Query, useQuery } from './use-query.ts';
