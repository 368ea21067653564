const words = (list: string): Set<string> => new Set(list.split(' '));

/** Controls whose content is their name. */
export const NAMED_BY_CONTENT = words(
  'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem',
);
export const ACTIONABLE = new Set([
  ...NAMED_BY_CONTENT,
  ...words('textbox searchbox combobox listbox slider spinbutton iframe canvas video audio'),
]);
/** Parts of a page that get a ref so that an observation can be narrowed to them. */
export const REGIONS = words(
  'main navigation banner contentinfo complementary search form region dialog alertdialog table grid treegrid tabpanel',
);
export const CELLS = words('cell gridcell columnheader rowheader');
const STRUCTURE = words(
  'heading list listitem row group radiogroup article alert status log tooltip menu menubar tablist toolbar tree ' +
    'image progressbar meter figure feed application',
);
/** Roles that say nothing which the text does not. */
const SILENT = words('none presentation generic paragraph rowgroup separator document note code term definition');

const BY_TAG: Record<string, string> = {
  article: 'article',
  aside: 'complementary',
  audio: 'audio',
  button: 'button',
  canvas: 'canvas',
  details: 'group',
  dialog: 'dialog',
  fieldset: 'group',
  figure: 'figure',
  form: 'form',
  frame: 'iframe',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  iframe: 'iframe',
  img: 'image',
  li: 'listitem',
  main: 'main',
  menu: 'list',
  meter: 'meter',
  nav: 'navigation',
  ol: 'list',
  optgroup: 'group',
  option: 'option',
  output: 'status',
  progress: 'progressbar',
  search: 'search',
  summary: 'button',
  svg: 'image',
  table: 'table',
  textarea: 'textbox',
  tr: 'row',
  ul: 'list',
  video: 'video',
};
const BY_INPUT_TYPE: Record<string, string> = {
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
};

export function isEditorRoot(element: Element): boolean {
  if (!element.hasAttribute('contenteditable') || !(element as HTMLElement).isContentEditable) return false;
  return !element.parentElement?.isContentEditable;
}

function implicitRole(element: Element, tag: string): string | undefined {
  switch (tag) {
    case 'a':
      return element.hasAttribute('href') ? 'link' : undefined;
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      return list && type !== 'range' ? 'combobox' : (BY_INPUT_TYPE[type] ?? 'textbox');
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'td':
      return 'cell';
    case 'th':
      return element.getAttribute('scope') === 'row' ? 'rowheader' : 'columnheader';
    case 'header':
    case 'footer':
      if (element.parentElement?.closest('article,aside,main,nav,section,dialog,[role]')) return undefined;
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'section':
      return element.matches('[aria-label],[aria-labelledby]') ? 'region' : undefined;
    default:
      return Object.hasOwn(BY_TAG, tag) ? BY_TAG[tag] : undefined;
  }
}

/** The element's ARIA role, if it is one that an observation shows. */
export function roleOf(element: Element, tag = element.localName): string | undefined {
  const implicit = implicitRole(element, tag);
  if (implicit === 'iframe' || !element.hasAttributes()) return implicit;
  for (const word of element.getAttribute('role')?.toLowerCase().split(/\s+/) ?? []) {
    const role = word === 'img' ? 'image' : word;
    if (ACTIONABLE.has(role) || REGIONS.has(role) || STRUCTURE.has(role) || CELLS.has(role)) {
      return role === 'iframe' ? implicit : role;
    }
    // What takes the focus keeps its own role, whatever the markup says.
    if (SILENT.has(role) && !ACTIONABLE.has(implicit ?? '') && !isEditorRoot(element)) return undefined;
  }
  return isEditorRoot(element) ? 'textbox' : implicit;
}
