/** Areas whose toolset has another name. Any other area is a toolset by its own name. */
const TOOLSET_OF_AREA: Record<string, string> = {
  workspace: 'files',
  shell: 'terminal',
  project: 'run',
  process: 'run',
  checkpoint: 'git',
};

/** The group by which an MCP client picks a tool. */
export function toolsetOf(toolName: string): string {
  const [area = ''] = toolName.split('_');
  return TOOLSET_OF_AREA[area] ?? area;
}
