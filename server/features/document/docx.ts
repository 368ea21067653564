import {
  Document,
  ExternalHyperlink,
  type FileChild,
  Footer,
  FootnoteReferenceRun,
  type ILevelsOptions,
  ImageRun,
  type IParagraphOptions,
  type IRunOptions,
  Packer,
  PageNumber,
  Paragraph,
  type ParagraphChild,
  Table,
  TableCell,
  TableRow,
  TextRun,
} from 'docx';
import type { Image, List, Table as MarkdownTable, PhrasingContent, Root, RootContent } from 'mdast';
import { columnShares } from './columns.ts';
import type { Job, Picture } from './job.ts';
import { walk } from './parse.ts';

/** Word measures in twentieths of a point. */
const PAGES = { a4: { width: 11_906, height: 16_838 }, letter: { width: 12_240, height: 15_840 } };
const TEXT_WIDTH = 9000;
const INDENT = 420;
const DEEPEST_LEVEL = 8;
const MAX_PIXELS = { width: 600, height: 860 };
const MONO = 'Consolas';
const SHADE = { type: 'clear', fill: 'F3F4F6' } as const;
const RULE = { style: 'single', size: 6, color: 'D1D5DB', space: 6 } as const;
const MARKS = { strong: { bold: true }, emphasis: { italics: true }, delete: { strike: true } };
/** XML cannot hold these, and Word refuses a file that does. */
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

interface Place {
  depth: number;
  isQuoted?: boolean;
}

function clean(text: string): string {
  return text.replace(NOT_XML, '');
}

class Converter {
  readonly numbering: { reference: string; levels: ILevelsOptions[] }[] = [];
  /** The identifiers of the footnotes, in the order of their marks. */
  readonly notes: string[] = [];

  constructor(private readonly pictures: Map<string, Picture>) {}

  block(node: RootContent, place: Place, extra: IParagraphOptions = {}): FileChild[] {
    const placed = {
      ...(place.isQuoted && { style: 'Quote' }),
      ...(place.depth > 0 && !extra.numbering && { indent: { left: place.depth * INDENT } }),
      ...extra,
    };
    switch (node.type) {
      case 'heading':
        return [new Paragraph({ ...extra, heading: `Heading${node.depth}`, children: this.inline(node.children) })];
      case 'paragraph':
        return [new Paragraph({ ...placed, children: this.inline(node.children) })];
      case 'code': {
        const lines = clean(node.value).split(/\r?\n/);
        const children = lines.map((text, index) => new TextRun({ text, break: index > 0 ? 1 : 0 }));
        return [new Paragraph({ ...placed, style: 'Code', children })];
      }
      case 'blockquote':
        return node.children.flatMap((child) => this.block(child, { depth: place.depth + 1, isQuoted: true }));
      case 'list':
        return this.list(node, place);
      case 'table':
        // Word joins two tables that touch.
        return [this.table(node), new Paragraph({ spacing: { after: 0 } })];
      case 'thematicBreak':
        return [new Paragraph({ border: { bottom: RULE } })];
      default:
        return [];
    }
  }

  private list({ ordered, start, children }: List, place: Place): FileChild[] {
    const reference = `list${this.numbering.length}`;
    const level = Math.min(place.depth, DEEPEST_LEVEL);
    const levels = Array.from(
      { length: level + 1 },
      (_, each): ILevelsOptions => ({
        level: each,
        start: start ?? 1,
        ...(ordered ? { format: 'decimal', text: `%${each + 1}.` } : { format: 'bullet', text: '•' }),
        style: { paragraph: { indent: { left: (each + 1) * INDENT, hanging: INDENT * 0.75 } } },
      }),
    );
    this.numbering.push({ reference, levels });
    return children.flatMap(({ checked, children: blocks }) => {
      const [first, ...rest] = blocks;
      const lead = first?.type === 'paragraph' ? first.children : [];
      const box = typeof checked === 'boolean' ? [{ type: 'text', value: checked ? '☑ ' : '☐ ' } as const] : [];
      const inner = { ...place, depth: place.depth + 1 };
      const marked = { numbering: { reference, level }, spacing: { after: 60 } };
      return [
        ...this.block({ type: 'paragraph', children: [...box, ...lead] }, inner, marked),
        ...(first?.type === 'paragraph' ? rest : blocks).flatMap((child) => this.block(child, inner)),
      ];
    });
  }

  private table(node: MarkdownTable): Table {
    const { align, children } = node;
    const columns = align ?? [];
    const rows = children.map((row, index) => {
      const isHead = index === 0;
      const cells = columns.map((alignment, column) => {
        const runs = this.inline(row.children[column]?.children ?? [], { size: 19, ...(isHead && MARKS.strong) });
        const text = new Paragraph({ alignment: alignment ?? 'left', spacing: { after: 0 }, children: runs });
        return new TableCell({ ...(isHead && { shading: SHADE }), children: [text] });
      });
      return new TableRow({ ...(isHead && { tableHeader: true }), children: cells });
    });
    const columnWidths = columnShares(node).shares.map((share) => Math.floor(TEXT_WIDTH * share));
    const margins = { top: 60, bottom: 60, left: 120, right: 120 };
    const line = { ...RULE, size: 4, space: 0 };
    const borders = { top: line, bottom: line, left: line, right: line, insideHorizontal: line, insideVertical: line };
    return new Table({
      rows,
      columnWidths,
      margins,
      borders,
      layout: 'fixed',
      width: { size: TEXT_WIDTH, type: 'dxa' },
    });
  }

  private inline(nodes: PhrasingContent[], marks: IRunOptions = {}): ParagraphChild[] {
    return nodes.flatMap((node): ParagraphChild[] => {
      switch (node.type) {
        case 'text':
          return [new TextRun({ ...marks, text: clean(node.value).replace(/\r?\n/g, ' ') })];
        case 'inlineCode':
          return [new TextRun({ ...marks, text: clean(node.value), font: MONO, shading: SHADE })];
        case 'strong':
        case 'emphasis':
        case 'delete':
          return this.inline(node.children, { ...marks, ...MARKS[node.type] });
        case 'link': {
          const children = this.inline(node.children, { ...marks, style: 'Hyperlink' });
          return [new ExternalHyperlink({ link: clean(node.url), children })];
        }
        case 'break':
          return [new TextRun({ break: 1 })];
        case 'image':
          return this.image(node);
        case 'footnoteReference':
          if (!this.notes.includes(node.identifier)) this.notes.push(node.identifier);
          return [new FootnoteReferenceRun(this.notes.indexOf(node.identifier) + 1)];
        default:
          return [];
      }
    });
  }

  private image({ url, alt }: Image): ImageRun[] {
    const picture = this.pictures.get(url);
    if (!picture) return [];
    const { data, width, height } = picture;
    const scale = Math.min(1, MAX_PIXELS.width / width, MAX_PIXELS.height / height);
    const transformation = { width: width * scale, height: height * scale };
    const altText = { name: 'Image', description: clean(alt ?? '') };
    return [new ImageRun({ type: picture.type as 'png', data, transformation, altText })];
  }
}

export function toDocx(
  root: Root,
  pictures: Map<string, Picture>,
  title: string,
  paper: Job['paper'],
): Promise<Buffer> {
  const converter = new Converter(pictures);
  const convert = (nodes: RootContent[]): FileChild[] => nodes.flatMap((node) => converter.block(node, { depth: 0 }));
  const children = convert(root.children);
  const definitions = [...walk(root)].filter((node) => node.type === 'footnoteDefinition');
  const footnotes: Record<number, { children: Paragraph[] }> = {};
  for (const [index, identifier] of converter.notes.entries()) {
    const blocks = definitions.find((each) => each.identifier === identifier)?.children ?? [];
    footnotes[index + 1] = { children: convert(blocks).filter((block) => block instanceof Paragraph) };
  }
  const headings = [40, 30, 25, 22, 22, 22].map((size, index) => [
    `heading${index + 1}`,
    {
      run: { size, bold: true },
      paragraph: { keepNext: true, outlineLevel: index, spacing: { before: 280, after: 120 } },
    },
  ]);
  const pageNumber = new TextRun({ children: [PageNumber.CURRENT], size: 16, color: '6B7280' });
  const footers = {
    default: new Footer({ children: [new Paragraph({ alignment: 'center', children: [pageNumber] })] }),
  };
  const document = new Document({
    title: clean(title),
    creator: '',
    lastModifiedBy: '',
    numbering: { config: converter.numbering },
    footnotes,
    styles: {
      default: {
        document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 140 } } },
        ...Object.fromEntries(headings),
      },
      paragraphStyles: [
        { id: 'Code', name: 'Code', run: { font: MONO, size: 18 }, paragraph: { shading: SHADE } },
        {
          id: 'Quote',
          name: 'Quote',
          run: { color: '4B5563' },
          paragraph: { border: { left: RULE }, spacing: { before: 140, after: 140 } },
        },
      ],
    },
    sections: [{ properties: { page: { size: PAGES[paper] } }, footers, children }],
  });
  return Packer.toBuffer(document);
}
