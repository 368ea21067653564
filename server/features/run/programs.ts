import which from 'which';
import { ToolError } from '../../protocol/result.ts';

/** How to get each program that a detected command can start with. */
const REMEDIES: Record<string, string> = {
  npm: 'It comes with Node.js.',
  pnpm: 'Install it with `npm install --global pnpm`.',
  yarn: 'Install it with `npm install --global yarn`.',
  bun: 'Install it with `npm install --global bun`.',
  python3: 'Install Python 3.',
  uv: 'Install it with `pipx install uv`.',
  poetry: 'Install it with `pipx install poetry`.',
  go: 'Install Go.',
  cargo: 'Install Rust with rustup.',
};

/** Refuses a detected command whose program is missing, since the shell's own word on that names no remedy. */
export async function requireProgram(command: string, path: string | undefined): Promise<void> {
  const [program = ''] = command.split(' ');
  if (!Object.hasOwn(REMEDIES, program) || (await which(program, { path, nothrow: true }))) return;
  throw new ToolError(
    'NOT_FOUND',
    `This project runs with ${program}, which is not on the server's PATH. ${REMEDIES[program]}`,
  );
}
