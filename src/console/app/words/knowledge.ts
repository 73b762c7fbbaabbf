import type { Words } from './words.js';

const SPLIT = 'Divídelo, o añádelo como texto sin formato.';

/** The problems of adding a document. */
export const KNOWLEDGE: Words = {
  no_title: [null, 'falta, porque el documento no tiene uno propio'],
  empty_file: [null, 'El archivo está vacío.'],
  empty_document: [null, 'El documento no tiene texto.'],
  unknown_file_type: [
    'Turno reads only PDF, HTML, Markdown and text.',
    'Turno solo lee PDF, HTML, Markdown y texto.',
  ],
  file_is_pdf: [
    'The file is a PDF. Upload it with a name that ends in .pdf.',
    'El archivo es un PDF. Súbelo con un nombre que termine en .pdf.',
  ],
  wrong_charset: [
    'The text cannot be read. Save it as UTF-8.',
    'No se puede leer el texto. Guárdalo como UTF-8.',
  ],
  pdf_encrypted: [null, 'El PDF está cifrado. Guarda una copia sin contraseña y añade esa.'],
  pdf_damaged: [null, 'El archivo no es un PDF, o está dañado. Expórtalo otra vez y añade la copia nueva.'],
  pdf_scanned: [null, 'El PDF no tiene texto: parece escaneado. Pásalo por un OCR y añade el resultado.'],
  too_many_pages: [null, 'El PDF tiene más de {maximum} páginas. Divídelo en varios.'],
  document_too_long: [null, 'El documento tiene más de {maximum} caracteres. Divídelo en varios.'],
  too_many_passages: [null, 'El documento tiene más de {maximum} fragmentos. Divídelo en varios.'],
  knowledge_full: [
    null,
    'Caben {maximum} fragmentos, y con este documento serían {count}. Elimina alguno antes.',
  ],
  document_too_deep: [null, 'El documento tiene demasiados niveles. Añádelo como texto sin formato.'],
  reading_too_slow: [null, `Leer el documento lleva más de {seconds} s. ${SPLIT}`],
  reading_out_of_memory: [null, `Leer el documento requiere demasiada memoria. ${SPLIT}`],
  readers_busy: [null, 'Se están leyendo muchos documentos. Reinténtalo en un minuto.'],
  download_too_slow: [null, 'el servidor no envió todo en {seconds} s; reinténtalo, o sube el archivo'],
  download_too_large: [null, 'El documento de esa dirección pasa de {maximum} MiB.'],
  download_refused: [null, 'el servidor respondió {status}; comprueba que la página es pública'],
  download_blocked: ['is not a public web address', 'no es una dirección web pública'],
  download_failed: [null, 'no se pudo descargar el documento; revisa la dirección'],
};
