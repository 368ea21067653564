import { Argument, type Command } from 'commander';
import { readCatalogue } from '../catalogue.ts';

const SCRIPTS = {
  bash: `_berth() { local IFS=$'\\n'; COMPREPLY=($(berth complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}")); }\ncomplete -o default -F _berth berth`,
  zsh: `_berth() { local -a found; found=(\${(f)"$(berth complete -- "\${(@)words[2,CURRENT]}")"}); compadd -a found || _files; }\ncompdef _berth berth`,
  fish: `complete -c berth -a '(berth complete -- (commandline -opc)[2..] (commandline -ct | string collect -a))'`,
};

/** What may stand in place of the last word. */
function candidates(program: Command, words: string[]): string[] {
  const partial = words.at(-1) ?? '';
  const command = words
    .slice(0, -1)
    .reduce((parent, word) => parent.commands.find((each) => each.name() === word) ?? parent, program);
  const help = command.createHelp();
  const all = partial.startsWith('-')
    ? help.visibleOptions(command).map((option) => option.long ?? '')
    : command.name() === 'call'
      ? readCatalogue().map(({ name }) => name)
      : [
          ...help.visibleCommands(command).map((each) => each.name()),
          ...command.registeredArguments.flatMap((each) => each.argChoices ?? []),
        ];
  return all.filter((candidate) => candidate.startsWith(partial));
}

export function addCompletionCommands(program: Command): void {
  program
    .command('completion')
    .description('Print the completion script for a shell, as in: eval "$(berth completion bash)"')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => console.log(SCRIPTS[shell]));
  program.command('complete [words...]', { hidden: true }).action((words: string[]) => {
    for (const candidate of candidates(program, words)) console.log(candidate);
  });
}
