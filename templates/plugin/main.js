// For types: `npm install -D berth-ide`, then put /// <reference types="berth-ide/plugin" /> on the first line.
// A namespace that the user did not approve is undefined.
const { tools, storage } = window.berthPlugin;
const field = document.querySelector('input');
const status = document.querySelector('[role="status"]');

function row({ path, line, text }) {
  const place = Object.assign(document.createElement('code'), { textContent: `${path}:${line}` });
  const item = document.createElement('li');
  item.append(place, ' ', text);
  return item;
}

async function search(query) {
  field.value = query;
  try {
    if (!tools) throw new Error('Approve its use of tools in Settings, under Plugins.');
    const { matches } = await tools.call('workspace_search', { query });
    document.querySelector('ul').replaceChildren(...matches.map(row));
    status.textContent = `Matches: ${matches.length}`;
    await storage?.set('query', query);
  } catch (error) {
    status.textContent = error.message;
  }
}

document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  search(field.value);
});

field.value = (await storage?.get('query')) ?? '';
window.berthPlugin.onCommand((id) => id === 'logs' && search('console.log'));
