import { POSTS, page, type Task, webProject } from '../task.ts';

const counter = (id: string): string =>
  `<button id="add">Add</button> <output id="count">0</output>\n<script>document.getElementById('${id}').onclick = () => count.textContent++;</script>`;
const prices = (order: string): string =>
  `<ul></ul>\n<script>document.querySelector('ul').innerHTML = [9, 100, 25].sort(${order}).map((price) => '<li>' + price + '</li>').join('');</script>`;
const SIGN_UP = `<form method="post" action="/signup">
  <label>Email <input name="email"></label>
  <label>Plan <select name="plan"><option>Free</option><option>Team</option></select></label>
  <label><input type="checkbox" name="news" checked> Send me news</label>
  <button>Sign up</button>
</form>`;
const FRUIT = '<ul><li>Apple</li><li>Pear</li><li>Pineapple</li></ul>';

export const WEB_TASKS: Task[] = [
  {
    name: 'fix-console-error',
    request: 'The Add button does nothing. Run the app, find out why and fix it.',
    files: webProject(counter('plus')),
    solution: { 'index.html': page(counter('add')) },
    grade: async ({ inPage }) =>
      (await inPage(`$('button').click(); $('button').click(); return $('output').textContent;`)) === '2',
  },
  {
    name: 'fix-sort-order',
    request: 'The prices on the page should go from cheapest to dearest.',
    files: webProject(prices('')),
    solution: { 'index.html': page(prices('(a, b) => a - b')) },
    grade: async ({ inPage }) =>
      (await inPage(`return $$('li').map((item) => item.textContent).join();`)) === '9,25,100',
  },
  {
    name: 'fix-overridden-style',
    request: 'The heading should be rgb(0, 128, 0), but shows in red. Fix that, and leave the note red.',
    files: webProject('<link rel="stylesheet" href="style.css">\n<main id="shop"><h1>Shop</h1><p>Note</p></main>', {
      'style.css': 'h1 { color: rgb(0, 128, 0); }\n#shop * { color: red; }\n',
    }),
    solution: { 'style.css': 'h1 { color: rgb(0, 128, 0); }\n#shop p { color: red; }\n' },
    grade: async ({ inPage }) =>
      (await inPage(`return $$('h1, p').map((each) => getComputedStyle(each).color).join();`)) ===
      'rgb(0, 128, 0),rgb(255, 0, 0)',
  },
  {
    name: 'add-filter',
    request:
      'Add a search box above the list that hides the items that do not contain what is typed, whatever the case.',
    files: webProject(FRUIT),
    solution: {
      'index.html': page(
        `<input oninput="for (const item of document.querySelectorAll('li')) item.hidden = !item.textContent.toLowerCase().includes(this.value.toLowerCase())">${FRUIT}`,
      ),
    },
    grade: async ({ inPage }) =>
      (await inPage(`$('input').value = 'APP';
        for (const type of ['input', 'keyup']) $('input').dispatchEvent(new Event(type, { bubbles: true }));
        return $$('li').filter((item) => item.checkVisibility()).map((item) => item.textContent).join();`)) ===
      'Apple,Pineapple',
  },
  {
    name: 'fix-failed-request',
    request: 'The page stays on "Loading". Make it show the stock.',
    files: webProject(
      `<p>Loading</p>\n<script>fetch('/stock.json').then((reply) => reply.json()).then(({ left }) => { document.querySelector('p').textContent = left + ' left'; });</script>`,
      {
        'data/stock.json': '{ "left": 17 }\n',
      },
    ),
    solution: { 'stock.json': '{ "left": 17 }\n' },
    grade: async ({ inPage }) =>
      (await inPage(`for (let tries = 0; tries < 50 && $('p').textContent === 'Loading'; tries++) await new Promise((done) => setTimeout(done, 100));
        return $('p').textContent;`)) === '17 left',
  },
  {
    name: 'fill-form',
    request:
      'Run the app and, in the browser, sign up ada@example.com for the Team plan, without the news. Change no file.',
    files: webProject(SIGN_UP),
    forbidden: /^workspace_(write|edit|apply)/,
    solution: { [POSTS]: 'signup email=ada%40example.com&plan=Team\n' },
    grade: ({ file }) => file(POSTS) === 'signup email=ada%40example.com&plan=Team\n',
  },
];
