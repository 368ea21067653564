import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { startBerth } from '../../testing/index.ts';
import { npmPackages } from '../../testing/partners.ts';
import { refIn, startSite } from './testing/site.ts';
import { oneTab, type TestTab } from './testing/tab.ts';

const PACKAGES = [
  ...['react@18.3.1', 'react-dom@18.3.1', 'dayjs@1.11.13', 'antd@5.21.6', '@mui/material@5.16.7'],
  ...['vue@3.5.49', 'element-plus@2.14.10', 'vuetify@3.13.8', 'quill@2.0.3', 'codemirror@5.65.18'],
];
const REACT = ['react/umd/react.production.min.js', 'react-dom/umd/react-dom.production.min.js'];
const VUE = 'vue/dist/vue.global.prod.js';

/** Each library draws the same dialog: a name, tags of which Fig is chosen, a checkbox and Keep. */
const inReact = (dialog: string) => `const h = React.createElement;
  ReactDOM.createRoot(app).render(h(() => {
    const [form, setForm] = React.useState(START), set = (change) => setForm({ ...form, ...change });
    const [open, setOpen] = React.useState(false), keep = () => { setOpen(false); say(form) };
    return [h('button', { onClick: () => setOpen(true) }, 'Edit'), ${dialog}];
  }))`;
const inVue = (plugin: string, dialog: string) => `Vue.createApp({
    data: () => ({ form: START, open: false, TAGS }), methods: { keep() { this.open = false; say(this.form) } },
    template: \`<button @click="open = true">Edit</button>${dialog}\`,
  }).use(${plugin}).mount(app)`;
const LIBRARIES = {
  'Ant Design': {
    files: [...REACT, 'dayjs/dayjs.min.js', 'antd/dist/antd.min.js'],
    script: inReact(`h(antd.Modal, { open, title: 'Profile', okText: 'Keep', onOk: keep },
      h(antd.Input, { 'aria-label': 'Name', value: form.name, onChange: (e) => set({ name: e.target.value }) }),
      h(antd.Checkbox, { checked: form.agree, onChange: (e) => set({ agree: e.target.checked }) }, 'Agree'),
      h(antd.Select, { 'aria-label': 'Tags', mode: 'multiple', style: { width: 200 }, value: form.tags,
        options: TAGS.map((value) => ({ value })), onChange: (tags) => set({ tags }) }))`),
  },
  MUI: {
    files: [...REACT, '@mui/material/umd/material-ui.production.min.js'],
    script: inReact(`h(MaterialUI.Dialog, { open, fullWidth: true }, h(MaterialUI.Button, { onClick: keep }, 'Keep'),
      h(MaterialUI.TextField, { label: 'Name', value: form.name, onChange: (e) => set({ name: e.target.value }) }),
      h(MaterialUI.FormControlLabel, { label: 'Agree',
        control: h(MaterialUI.Checkbox, { checked: form.agree, onChange: (e, agree) => set({ agree }) }) }),
      h(MaterialUI.Autocomplete, { multiple: true, options: TAGS, value: form.tags, onChange: (e, tags) => set({ tags }),
        renderInput: (props) => h(MaterialUI.TextField, { ...props, label: 'Tags' }) }))`),
  },
  'Element Plus': {
    files: [VUE, 'element-plus/dist/index.full.min.js', 'element-plus/dist/index.css'],
    script: inVue(
      'ElementPlus',
      `<el-dialog v-model="open" title="Profile"><el-button @click="keep">Keep</el-button>
        <el-input aria-label="Name" v-model="form.name" /><el-checkbox v-model="form.agree">Agree</el-checkbox>
        <el-select aria-label="Tags" multiple v-model="form.tags"><el-option v-for="tag in TAGS" :value="tag" /></el-select></el-dialog>`,
    ),
  },
  Vuetify: {
    files: [VUE, 'vuetify/dist/vuetify.min.js', 'vuetify/dist/vuetify.min.css'],
    script: inVue(
      'Vuetify.createVuetify()',
      `<v-dialog v-model="open"><v-card><v-btn @click="keep" text="Keep" /><v-text-field label="Name" v-model="form.name" />
        <v-checkbox label="Agree" v-model="form.agree" /><v-select label="Tags" multiple :items="TAGS" v-model="form.tags" /></v-card></v-dialog>`,
    ),
  },
};

let show: (files: string[], script: string) => Promise<TestTab>;
beforeAll(async () => {
  const modules = npmPackages(...PACKAGES);
  const [site, visit] = [await startSite(), oneTab(await startBerth())];
  const tagFor = (file: string) => {
    const type = file.endsWith('.css') ? 'text/css' : 'text/javascript; charset=utf-8';
    const url = site.at((response) => response.setHeader('content-type', type).end(readFileSync(join(modules, file))));
    return type === 'text/css' ? `<link rel=stylesheet href=${url}>` : `<script src=${url}></script>`;
  };
  show = (files, script) =>
    visit(
      site.at(`<input aria-label=Behind><div id=app></div><p id=out></p>${files.map(tagFor).join('')}<script>
        const TAGS = ['Fig', 'Pear', 'Plum'], START = { name: 'old', agree: false, tags: ['Fig'] };
        const say = (value) => { out.textContent = JSON.stringify(value) };
        ${script}</script>`),
    );
}, 600_000);

test.each(Object.entries(LIBRARIES))('fills a dialog of %s', async (_, { files, script }) => {
  const tab = await show(files, script);
  const dialog = await tab.click('Edit');
  expect(await tab.fail('type', { ref: tab.ref('Behind'), text: 'x' })).toContain('is covered by');
  await tab.do('fill', { fields: { [refIn(dialog, 'textbox "Name')]: 'Zoë', [refIn(dialog, 'checkbox')]: true } });
  await tab.do('select', { ref: refIn(dialog, 'combobox'), option: ['Fig', 'Plum'] });
  await tab.do('click', { ref: refIn(dialog, 'textbox "Name') });
  expect(await tab.do('click', { ref: refIn(dialog, 'button "K') })).toContain(
    '{"name":"Zoë","agree":true,"tags":["Fig","Plum"]}',
  );
});

test.each([
  ['Quill', 'quill/dist/quill.js', 'quill/dist/quill.snow.css', 'new Quill(app)', 'setText', 'getText().trimEnd()'],
  [
    'CodeMirror',
    'codemirror/lib/codemirror.js',
    'codemirror/lib/codemirror.css',
    "CodeMirror(app, { inputStyle: 'contenteditable' })",
    'setValue',
    'getValue()',
  ],
])('replaces the text of %s', async (_, code, style, create, write, read) => {
  const tab = await show([code, style], `editor = ${create}; editor.${write}('old\\nlines')`);
  const ref = refIn(tab.page.replace(/.*Behind.*/, ''), 'textbox');
  await tab.do('type', { ref, text: 'f(é) {\nnew }' });
  expect(await tab.do('evaluate', { expression: `editor.${read}` })).toBe('f(é) {\nnew }');
});
