/** SQLite's words for a file that it cannot read. */
export const DAMAGED_DATABASE = /database disk image is malformed|file is not a database/;

/** Matched by their words, since these errors also arrive as text, through Prisma and from workers. */
const PLAIN_WORDS: [RegExp, string][] = [
  [/database or disk is full/, "The disk that holds Berth's data folder is full. Free some space, then retry."],
  [/^ENOSPC: /, 'The disk is full. Free some space, then retry.'],
  [/^EDQUOT: /, 'Your disk quota is used up. Free some space, then retry.'],
  [/^EROFS: /, 'The disk is read-only. Mount it for writing, then retry.'],
  [/^E(ACCES|PERM): /, 'The system does not permit that. Check the permissions of the file and its folder.'],
  [/^ENAMETOOLONG: /, 'The path, or a name in it, is too long.'],
  [/^ENOTDIR: /, 'A part of the path is a file, not a folder. Check the path.'],
  [/without null bytes/, 'A path, or an argument of a program, cannot hold a NUL character.'],
  [/Unique constraint failed/, 'There is already one with that name. Choose another.'],
  [/^E[MN]FILE: /, 'Too many files are open. Close some terminals or tabs, or raise `ulimit -n`.'],
  [
    /disk I\/O error|readonly database|unable to open database file/,
    "Berth's data folder cannot be written: its disk is failing, is read-only or is full. Free some space or check it, then retry.",
  ],
  [DAMAGED_DATABASE, "Berth's database is damaged. Start Berth again, and it offers the last backup."],
];

/** The cause and the remedy, if this message is a refusal by the system or the database. */
export function explainSystemError(message: string): string | undefined {
  const words = PLAIN_WORDS.find(([pattern]) => pattern.test(message))?.[1];
  const path = /^E[A-Z]+: .* '([^']+)'$/.exec(message)?.[1];
  return words && path ? `${words} (${path})` : words;
}
