import { readdirSync, readFileSync } from 'node:fs';

/** The `## Limits` tables of all pages, as one. */
export function limitsPage(): string {
  const rows = readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .sort()
    .flatMap((name) => {
      const text = readFileSync(`docs/${name}`, 'utf8');
      const section = text.split(/^## /m).find((part) => part.startsWith('Limits\n')) ?? '';
      const link = `[${/^# (.*)/.exec(text)?.[1]}](${name}#limits)`;
      const lines = section.split('\n').filter((line) => line.startsWith('|'));
      return lines.slice(2).map((line) => {
        const [what, ...rest] = line
          .slice(1, -1)
          .split(/(?<!\\)\|/)
          .map((cell) => cell.trim());
        return `| ${what} | ${rest.filter(Boolean).join(' · ')} | ${link} |`;
      });
    });
  const table = ['| What | Limit | Page |', '|---|---|---|', ...rows].join('\n');
  return `# Limits\n\nGathered from the other pages by \`npm run docs\`.\n\n${table}\n`;
}
