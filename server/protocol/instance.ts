/** The file in the data folder through which clients find the running server. */
export const INSTANCE_FILE = 'instance.json';
/** Set in processes that a delegate starts, so that `berth` run there acts as that delegate. */
export const DELEGATE_TOKEN_VARIABLE = 'BERTH_DELEGATE_TOKEN';

export interface Instance {
  url: string;
  token: string;
  socket: string;
  pid: number;
}

/** The code with which a WebSocket is closed when its token is missing, wrong or revoked. */
export const CLOSE_UNAUTHENTICATED = 4401;

/** A link in the data folder to the ssh agent that the latest `berth ssh` connection forwarded. */
export const SSH_AGENT_LINK = 'ssh-agent.sock';

/** Where a signed-in page keeps its token, in its origin's storage. */
export const TOKEN_KEY = 'berth.token';
