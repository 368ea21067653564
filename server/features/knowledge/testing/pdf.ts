/**
 * A PDF with a line of text on each page. An empty line gives a page with only a drawing, as a scan has. With
 * `imageFilter`, each page starts with an image that claims that encoding.
 */
export function pdfOf(pages: string[], { isEncrypted = false, imageFilter = '' } = {}): Buffer {
  const key = `<${'ab'.repeat(32)}>`;
  const image = imageFilter && `BI /W 1 /H 1 /BPC 1 /CS /G /F /${imageFilter} ID 0000 EI `;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${5 + index * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    `<< /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`,
    ...pages.flatMap((text, index) => {
      const drawing = image + (text ? `BT /F1 12 Tf 20 700 Td (${text}) Tj ET` : '0 0 100 100 re f');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${6 + index * 2} 0 R /Resources << /Font << /F1 3 0 R >> >> >>`,
        `<< /Length ${drawing.length} >>\nstream\n${drawing}\nendstream`,
      ];
    }),
  ];
  let body = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const lock = isEncrypted ? `/Encrypt 4 0 R /ID [${key} ${key}]` : '';
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, 'latin1');
}
