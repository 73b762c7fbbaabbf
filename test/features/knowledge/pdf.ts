import { deflateSync } from 'node:zlib';

/** What a page draws: each line is its text, its size, and how far it is below the last. */
export function typeset(lines: [text: string, size?: number, drop?: number][]) {
  const drawn = lines.map(
    ([text, size = 10, drop = size * 1.2]) => `/F ${size} Tf 0 ${-drop} Td (${text}) Tj`,
  );
  return Buffer.from(`BT 50 780 Td ${drawn.join(' ')} ET`, 'latin1');
}

export const PICTURE = Buffer.from('q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q');

/** A Japanese font that the file only names. */
const CJK = `<< /Type /Font /Subtype /Type0 /BaseFont /MS-Gothic /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font
  /Subtype /CIDFontType2 /BaseFont /MS-Gothic /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
  /FontDescriptor << /Type /FontDescriptor /FontName /MS-Gothic /Flags 4 >> >>] >>`;

/** A PDF with one page for each drawing. With `packed`, the drawings are compressed already. */
export function pdfOf(drawings: Buffer[], { title = '', locked = false, packed = false } = {}) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${drawings.length} /Kids [${drawings.map((_, page) => `${5 + page * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>',
    `<< /Title (${title}) >>`,
    ...drawings.flatMap((drawing, page) => {
      const stream = (packed ? drawing : deflateSync(drawing)).toString('latin1');
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources << /Font << /F 3 0 R /CJK ${CJK} >> >> /Contents ${6 + page * 2} 0 R >>`,
        `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const hash = `<${'ab'.repeat(32)}>`;
  const lock = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${hash} /U ${hash} >>`;
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${locked ? lock : ''} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}

/** The commands that draw a text with its baseline's start at this place, counted from the top left. */
export const at = (x, y, text, size = 10) => `BT /F ${size} Tf ${x} ${800 - y} Td (${text}) Tj ET `;

export const pageOf = (...commands) => pdfOf([Buffer.from(commands.flat(Infinity).join(' '), 'latin1')]);
