import { baseName } from '../../protocol/files/paths.ts';

const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|\.envrc|\.dev\.vars(\..+)?|id_(rsa|dsa|ecdsa|ed25519)(_.+)?|.+\.(pem|key|p8|p12|pfx|ppk|jks|keystore)|\.npmrc|\.pypirc|[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|credentials\.json|service[-_]?account.*\.json)$/is;
const SECRET_FOLDER = /(^|\/)\.(ssh|aws|gnupg)(\/|$)/i;
/** Templates and public halves, which are meant to be shared. */
const HARMLESS_ENDING = /\.(example|sample|template|dist|pub)$/i;
/** What a duplicate gets in its name, as in `.env copy 2`. */
const COPY_MARK = / copy( \d+)?(?=[./]|$)/g;
/** Windows ignores trailing dots and spaces in a name, and knows `.git` as `GIT~1` too. */
const GIT_FOLDER = /(^|\/)(\.git[. ]*|git~\d)(\/|$)/i;

export function isInGitFolder(path: string): boolean {
  return GIT_FOLDER.test(path);
}

/** Whether a project file needs a grant to be read. Git's folder does: it holds remotes' passwords and old secrets. */
export function isSecretPath(given: string): boolean {
  const path = given.replace(COPY_MARK, '');
  if (isInGitFolder(path)) return true;
  return !HARMLESS_ENDING.test(path) && (SECRET_NAME.test(baseName(path)) || SECRET_FOLDER.test(path));
}
