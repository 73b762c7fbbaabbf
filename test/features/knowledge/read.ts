import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { read } from '../../../src/features/knowledge/reading/extract.js';

/** Reads a document in this process, and gives its text and the codes of its warnings. */
export async function readAs(format, content) {
  const source = typeof content === 'string' ? { format, text: content } : { format, bytes: content };
  const { text, warnings } = await read({ source, metadata: { title: 'T' } });
  return { text, warnings: warnings.map(({ code }) => code) };
}

const LINKS = (type, target) =>
  `<Relationships><Relationship Id="r" Type="x/${type}" Target="${target}"/></Relationships>`;

/** A Word document with this body, and these styles. */
export function docxOf(body, styles = '') {
  const zip = new ZipFile();
  const parts = {
    '_rels/.rels': LINKS('officeDocument', 'word/document.xml'),
    'word/_rels/document.xml.rels': LINKS('styles', 'styles.xml'),
    'word/styles.xml': `<w:styles>${styles}</w:styles>`,
    'word/document.xml': `<w:document><w:body>${body}</w:body></w:document>`,
  };
  for (const [path, xml] of Object.entries(parts)) zip.addBuffer(Buffer.from(xml), path);
  zip.end();
  return buffer(zip.outputStream);
}

export const run = (text, look = '') => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
export const wordCell = (text, look = '') => `<w:tc><w:tcPr>${look}</w:tcPr><w:p>${run(text)}</w:p></w:tc>`;
